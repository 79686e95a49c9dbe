FROM python:3.14-slim AS build
COPY . /source
RUN python -m venv /opt/gait-portal \
    && /opt/gait-portal/bin/pip install --no-cache-dir "/source[hosting]"

FROM python:3.14-slim
COPY --from=build /opt/gait-portal /opt/gait-portal
RUN useradd --uid 10001 --create-home gait && install -d -o gait -m 700 /data
USER 10001
ENV PATH=/opt/gait-portal/bin:$PATH \
    GAIT_PORTAL_HOME=/data \
    NUMBA_CACHE_DIR=/data/compiled
VOLUME /data
EXPOSE 8000
CMD ["gait-portal", "web", "--host", "0.0.0.0"]
