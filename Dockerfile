FROM python:3.11-slim AS build
WORKDIR /source
# The dependencies come first, so that a change to the code reuses their layer.
COPY requirements/base.txt requirements/
RUN python -m venv /opt/jobmill && /opt/jobmill/bin/pip install --no-cache-dir -r requirements/base.txt
COPY . .
# The optional clients, at the versions that the tests use. Name fewer for a smaller image.
ARG EXTRAS=amqp,kafka,kubernetes,sqs
RUN /opt/jobmill/bin/pip install --no-cache-dir \
    --constraint requirements/base.txt --constraint requirements/infrastructure.txt ".[${EXTRAS}]"

FROM python:3.11-slim
# A new volume takes its owner from the folder that it covers.
RUN useradd --uid 10001 --user-group --home-dir /var/lib/jobmill jobmill \
    && install -d -o jobmill -g jobmill /var/lib/jobmill /var/lib/jobmill/data /var/lib/jobmill/data/pending
COPY --from=build /opt/jobmill /opt/jobmill
ENV PATH=/opt/jobmill/bin:$PATH JOBMILL_HOME=/var/lib/jobmill PYTHONUNBUFFERED=1
USER 10001:10001
WORKDIR /var/lib/jobmill
EXPOSE 8000
ENTRYPOINT ["jobmill"]
CMD ["serve", "--host", "0.0.0.0"]
