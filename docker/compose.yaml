# A team's servers. docs/servers.md tells how to start them. Only PostgreSQL has a password, so ports stay on loopback.
x-genderlens: &genderlens
  build:
    context: ..
    dockerfile: docker/Dockerfile
  init: true
  restart: unless-stopped

x-patience: &patience
  interval: 10s
  timeout: 10s
  retries: 6
  start_period: 3m

services:
  postgres:
    image: postgres:15.14-bookworm
    user: postgres
    restart: unless-stopped
    command: [postgres, -c, max_connections=200]
    environment:
      POSTGRES_USER: genderlens
      # The clients get it as PGPASSWORD and not in an address, so it may hold any character.
      POSTGRES_PASSWORD: &password ${POSTGRES_PASSWORD:?choose a password, and set it in docker/.env}
    volumes:
      - postgres:/var/lib/postgresql/data
      - ./databases.sql:/docker-entrypoint-initdb.d/databases.sql:ro
    ports: ["127.0.0.1:5432:5432"]
    healthcheck:
      <<: *patience
      test: [CMD, pg_isready, --host=127.0.0.1, --port=5432, --username=genderlens, --dbname=optuna]

  mlflow:
    <<: *genderlens
    command:
      - mlflow
      - server
      - --host=0.0.0.0
      - --port=5000
      - --workers=1
      - --backend-store-uri=postgresql+psycopg2://genderlens@postgres:5432/mlflow
      - --artifacts-destination=/srv/mlflow
      - --allowed-hosts=mlflow,mlflow:*,localhost,localhost:*,127.0.0.1,127.0.0.1:*
    environment:
      PGPASSWORD: *password
      MLFLOW_SERVER_ENABLE_JOB_EXECUTION: "false"
    volumes: ["mlflow:/srv/mlflow"]
    ports: ["127.0.0.1:5000:5000"]
    depends_on:
      postgres: {condition: service_healthy}
    healthcheck:
      <<: *patience
      test: [CMD, python, -c, "import urllib.request as web; web.urlopen('http://127.0.0.1:5000/health')"]

  prefect:
    <<: *genderlens
    command: [prefect, server, start, --host=0.0.0.0, --port=4200, --analytics-off]
    environment:
      PGPASSWORD: *password
      PREFECT_SERVER_DATABASE_CONNECTION_URL: postgresql+asyncpg://genderlens@postgres:5432/prefect
      PREFECT_SERVER_UI_API_URL: http://127.0.0.1:4200/api
      PREFECT_SERVER_UI_STATIC_DIRECTORY: /srv/prefect/ui
      PREFECT_SERVER_UI_SHOW_PROMOTIONAL_CONTENT: "false"
    ports: ["127.0.0.1:4200:4200"]
    depends_on:
      postgres: {condition: service_healthy}
    healthcheck:
      <<: *patience
      test: [CMD, python, -c, "import urllib.request as web; web.urlopen('http://127.0.0.1:4200/api/health')"]

  worker:
    <<: *genderlens
    command:
      - sh
      - -c
      - >-
        genderlens init
        && prefect work-pool create genderlens --type=process --overwrite
        && prefect --no-prompt deploy --all
        && exec prefect worker start --pool=genderlens --limit=1 --with-healthcheck
    environment:
      PGPASSWORD: *password
      PREFECT_API_URL: http://prefect:4200/api
      PREFECT_WORKER_QUERY_SECONDS: "5"
      PREFECT_WORKER_WEBSERVER_HOST: 127.0.0.1
      PREFECT_WORKER_WEBSERVER_PORT: "8080"
      MLFLOW_TRACKING_URI: http://mlflow:5000
      GENDERLENS_MLFLOW_UI: http://127.0.0.1:5000
      GENDERLENS_OPTUNA_STORAGE: postgresql+psycopg2://genderlens@postgres:5432/optuna
      GENDERLENS_CONTACT:
      AWS_ACCESS_KEY_ID:
      AWS_SECRET_ACCESS_KEY:
    volumes: ["workspace:/srv/workspace"]
    stop_grace_period: 1m
    depends_on:
      mlflow: {condition: service_healthy}
      prefect: {condition: service_healthy}
    healthcheck:
      <<: *patience
      test: [CMD, python, -c, "import urllib.request as web; web.urlopen('http://127.0.0.1:8080/health')"]

volumes:
  postgres:
  mlflow:
  workspace:
