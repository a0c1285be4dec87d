#!/bin/sh
# Pins the packages of the Modal images, at the project's own versions where it has them. Run it from the project's root.
set -eu
for engine in paddle native; do
    .venv/bin/uv pip compile --quiet --no-header --no-annotate --python-version 3.11 --python-platform x86_64-manylinux_2_36 \
        --constraints constraints.txt --no-emit-package paddlepaddle \
        --output-file "modal_gpu/requirements/$engine.txt" "modal_gpu/requirements/$engine.in"
done
