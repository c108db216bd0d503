FROM python:3.13-slim AS build
WORKDIR /source
COPY . .
RUN python -m venv /opt/ronde && /opt/ronde/bin/pip install --no-cache-dir --constraint constraints.txt .

FROM python:3.13-slim
# For players' names in PDFs: see docs/reference/screens-and-paper.md.
RUN apt-get update && apt-get install -y --no-install-recommends fonts-wqy-microhei fonts-freefont-ttf fonts-symbola \
    && rm -rf /var/lib/apt/lists/*
RUN useradd --system --uid 10001 ronde && install --directory --owner ronde --mode 700 /data /data/backups
COPY --from=build /opt/ronde /opt/ronde
ENV PATH=/opt/ronde/bin:$PATH RONDE_DATA_DIR=/data PYTHONUNBUFFERED=1
USER 10001
WORKDIR /data
EXPOSE 8000
CMD ["ronde", "serve", "--host", "0.0.0.0"]
