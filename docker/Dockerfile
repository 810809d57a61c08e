# Build from the repository's root, as compose.yaml does. constraints.txt pins every Python package.
FROM python:3.11.13-slim-bookworm

RUN apt-get update \
    && apt-get install --yes --no-install-recommends git \
    && rm -rf /var/lib/apt/lists/*

COPY pyproject.toml constraints.txt README.md LICENSE params.yaml prefect.toml prefect.yaml .dvcignore /opt/genderlens/
COPY flows /opt/genderlens/flows
COPY src /opt/genderlens/src
# torch's CPU build spares the image 3 GB of CUDA. For a GPU, build with --build-arg TORCH=cuda.
ARG TORCH=cpu
RUN pins=/opt/genderlens/constraints.txt \
    && if [ "$TORCH" = cpu ]; then \
        pip install --no-cache-dir --no-deps --index-url https://download.pytorch.org/whl/cpu "$(grep '^torch==' $pins)+cpu"; \
    fi \
    && pip install --no-cache-dir --constraint $pins '/opt/genderlens[cluster,postgres,s3]'

# New volumes take their owner from these folders.
RUN useradd --create-home --uid 1000 genderlens \
    && install --directory --owner genderlens --group genderlens /srv/workspace /srv/mlflow /srv/prefect
USER 1000
WORKDIR /srv/workspace

ENV DO_NOT_TRACK=true \
    DVC_NO_ANALYTICS=true \
    MLFLOW_DISABLE_TELEMETRY=true \
    PREFECT_SERVER_ANALYTICS_ENABLED=false \
    PREFECT_CLOUD_ENABLE_ORCHESTRATION_TELEMETRY=false \
    PREFECT_HOME=/srv/prefect
CMD ["genderlens", "--help"]
