FROM python:3.11-slim AS build
WORKDIR /source
COPY . .
RUN python -m venv /opt/retcon && /opt/retcon/bin/pip install --no-cache-dir .

FROM python:3.11-slim
COPY --from=build /opt/retcon /opt/retcon
RUN useradd --uid 10001 --create-home retcon
ENV PATH="/opt/retcon/bin:$PATH"
USER 10001
WORKDIR /home/retcon
EXPOSE 8000
CMD ["retcon", "api", "--host", "0.0.0.0", "--port", "8000"]
