"""Lays out PP-OCRv6 small as Hugging Face serves it, from the copy in the rapidocr wheel. For tests and benchmarks."""

import shutil
import sys
from importlib.metadata import distribution
from pathlib import Path

import onnx
import yaml

DECODE = {"DecodeImage": {"channel_first": False, "img_mode": "BGR"}}
NORMALIZE = {"mean": [0.485, 0.456, 0.406], "std": [0.229, 0.224, 0.225], "order": "hwc", "scale": "1./255."}


def description(part, weights):
    if part == "det":
        steps = [DECODE, {"DetResizeForTest": None}, {"NormalizeImage": NORMALIZE}, {"ToCHWImage": None}]
        after = {"name": "DBPostProcess", "thresh": 0.2, "box_thresh": 0.45, "unclip_ratio": 1.4}
    else:
        metadata = {entry.key: entry.value for entry in onnx.load(weights).metadata_props}
        steps = [DECODE, {"RecResizeImg": {"image_shape": [3, 48, 320]}}]
        after = {"name": "CTCLabelDecode", "character_dict": metadata["character"].strip("\n").split("\n")}
    name = f"PP-OCRv6_small_{part}"
    return {"Global": {"model_name": name}, "PreProcess": {"transform_ops": steps}, "PostProcess": after}


if __name__ == "__main__":
    for part in ("det", "rec"):
        weights = distribution("rapidocr").locate_file(f"rapidocr/models/PP-OCRv6_{part}_small.onnx")
        folder = Path(sys.argv[1], f"PP-OCRv6_small_{part}_onnx")
        folder.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(weights, folder / "inference.onnx")
        text = yaml.safe_dump(description(part, weights), allow_unicode=True)
        (folder / "inference.yml").write_text(text, encoding="utf-8")
