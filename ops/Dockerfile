# One image for every service. From the repository's root:
#   docker build -f ops/Dockerfile --build-arg EXTRAS=modal -t verifield .
FROM python:3.14-slim AS build
ARG EXTRAS=""
WORKDIR /source
COPY . .
RUN case "$EXTRAS" in *paddle*) cp constraints-paddle.txt constraints.txt;; esac
RUN python -m venv /opt/verifield \
    && /opt/verifield/bin/pip install --no-cache-dir --constraint constraints.txt ".${EXTRAS:+[$EXTRAS]}"

FROM python:3.14-slim
ARG EXTRAS=""
# PaddleOCR brings the build of OpenCV that needs these.
RUN case "$EXTRAS" in *paddle*) \
        apt-get update && apt-get install -y --no-install-recommends libgl1 libglib2.0-0 && rm -rf /var/lib/apt/lists/*;; \
    esac
RUN useradd --create-home --uid 10001 verifield && install -d -o verifield /home/verifield/.cache /home/verifield/.local
COPY --from=build /opt/verifield /opt/verifield
WORKDIR /app
COPY config config
COPY ops/create_buckets.py ops/
# Few arenas keep memory level over pages of differing sizes.
ENV PATH=/opt/verifield/bin:$PATH MALLOC_ARENA_MAX=2 MALLOC_MMAP_THRESHOLD_=4000000 MALLOC_TRIM_THRESHOLD_=32000000
USER 10001
CMD ["verifield", "--help"]
