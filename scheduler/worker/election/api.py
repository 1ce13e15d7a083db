"""A `coordination.k8s.io` Lease, through Kubernetes' own client. Import it only when that is chosen."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from http import HTTPStatus

from django.core.exceptions import ImproperlyConfigured
from kubernetes import client, config
from kubernetes.client.exceptions import ApiException
from urllib3.exceptions import HTTPError
from yaml import YAMLError

from scheduler.worker.election.candidate import LEASE_SECONDS, LeaseError, Term

REQUEST_SECONDS = 2.0


class ApiLease:
    def __init__(self, namespace: str, name: str) -> None:
        self._namespace = namespace
        self._name = name
        self._api = client.CoordinationV1Api(client.ApiClient(_configuration()))

    def read(self) -> Term:
        with _failures_explained():
            try:
                lease = self._api.read_namespaced_lease(
                    self._name, self._namespace, _request_timeout=REQUEST_SECONDS
                )
            except ApiException as error:
                if error.status == HTTPStatus.NOT_FOUND:
                    return Term()
                raise
        spec = lease.spec or client.V1LeaseSpec()
        return Term(
            holder=spec.holder_identity or None,
            seconds=spec.lease_duration_seconds or LEASE_SECONDS,
            acquired_at=spec.acquire_time,
            renewed_at=spec.renew_time,
            transitions=spec.lease_transitions or 0,
            metadata=lease.metadata,
        )

    def write(self, term: Term) -> bool:
        spec = client.V1LeaseSpec(
            holder_identity=term.holder,
            lease_duration_seconds=term.seconds,
            acquire_time=term.acquired_at,
            renew_time=term.renewed_at,
            lease_transitions=term.transitions,
        )
        lease = client.V1Lease(metadata=term.metadata or client.V1ObjectMeta(name=self._name), spec=spec)
        with _failures_explained():
            try:
                # This also creates a missing Lease. Unlike a POST, RBAC can then allow it for one name only.
                self._api.replace_namespaced_lease(
                    self._name, self._namespace, lease, _request_timeout=REQUEST_SECONDS
                )
            except ApiException as error:
                # The version is called invalid if another worker has just created the Lease.
                if error.status == HTTPStatus.CONFLICT or "metadata.resourceVersion" in (error.body or ""):
                    return False
                raise
        return True


def _configuration() -> client.Configuration:
    configuration = client.Configuration()
    try:
        if path := os.environ.get("KUBECONFIG"):
            config.load_kube_config(path, client_configuration=configuration, persist_config=False)
        else:
            config.load_incluster_config(configuration)
    except (config.ConfigException, OSError, YAMLError) as error:
        raise ImproperlyConfigured(
            "LEADER_ELECTION=kubernetes needs a pod with a service account's token, or KUBECONFIG: "
            + " ".join(str(error).split())
        ) from None
    configuration.retries = False  # The next bid is the retry.
    return configuration


@contextmanager
def _failures_explained() -> Iterator[None]:
    try:
        yield
    except ApiException as error:
        try:
            reason = json.loads(error.body or "")["message"]
        except (KeyError, TypeError, ValueError):  # A proxy answered, or TLS failed.
            reason = error.reason
        raise LeaseError(" ".join(str(reason).split())) from None
    except (HTTPError, OSError) as error:
        raise LeaseError(str(error)) from None
