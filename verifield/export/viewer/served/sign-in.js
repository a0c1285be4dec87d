import { fill, h } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { callout } from "../ui/parts.js";

export function signInScreen(problem, signIn) {
  const token = h("input", { type: "password", required: true, autocomplete: "off" });
  const alert = h("div.alert", { role: "alert" }, problem && callout("failed", problem));
  const onsubmit = (event) => {
    event.preventDefault();
    signIn(token.value.trim()).catch((error) => {
      fill(
        alert,
        callout("failed", error.code === "unauthorized" ? "The server doesn't know that token." : error.message),
      );
      token.select();
    });
  };
  const element = h(
    "form.sign-in",
    { onsubmit },
    h("span.emblem", icon("logo")),
    h("h1", "Sign in to Verifield"),
    h("p.muted", "Your token's name signs your decisions."),
    alert,
    h("label.field", "Token", token),
    h("button.button.primary", "Sign in"),
    h("p.muted.small", "As it starts, ", h("code", "verifield serve"), " prints where its token is kept."),
  );
  return { title: "Sign in", element, shown: () => token.focus() };
}
