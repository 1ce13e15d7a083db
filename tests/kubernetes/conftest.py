import shutil

import pytest

from tests.kubernetes.cluster import running_cluster


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    for program in ("etcd", "kube-apiserver", "kubectl", "kustomize", "openssl"):
        if not shutil.which(program):
            pytest.skip(f"{program} is not installed")
    with running_cluster(tmp_path_factory.mktemp("kubernetes")) as running:
        yield running
