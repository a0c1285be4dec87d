#!/bin/sh
# Pins the packages of the Modal images, at the project's own versions where it has them. Run it from the project's root.
set -eu
lock() {
    .venv/bin/uv pip compile --quiet --upgrade --no-header --no-annotate --python-platform x86_64-manylinux_2_36 \
        --python-version "$2" --constraints "$3" --no-emit-package paddlepaddle \
        --output-file "modal_gpu/requirements/$1.txt" "modal_gpu/requirements/$1.in"
}
lock native 3.14 constraints.txt
lock paddle 3.13 constraints-paddle.txt
