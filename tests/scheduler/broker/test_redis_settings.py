import pytest
from django.core.exceptions import ImproperlyConfigured
from redis.sentinel import SentinelManagedSSLConnection

from scheduler.broker.redis_client import client
from tests.harness import using_redis


def test_sentinels_are_read_as_people_write_them_and_tls_carries_over(settings):
    env = {"REDIS_URL": "rediss://app:p%40ss@/2", "REDIS_SENTINELS": "one:5000, two [::1]:5002,"}
    with using_redis(env):
        assert settings.REDIS_SENTINELS == [("one", 5000), ("two", 26379), ("::1", 5002)]
        pool = client().connection_pool  # Nothing connects until a command is sent.
    assert pool.connection_class is SentinelManagedSSLConnection
    assert [pool.connection_kwargs[name] for name in ("username", "password", "db")] == ["app", "p@ss", 2]
    assert pool.sentinel_manager.sentinel_kwargs["ssl"]


@pytest.mark.parametrize(
    ("env", "complaint"),
    [
        ({"REDIS_URL": ""}, "REDIS_URL is required"),
        ({"REDIS_URL": "redis://host:port"}, "REDIS_URL must be"),
        ({"REDIS_SENTINELS": "redis://one:26379"}, "REDIS_SENTINELS must be a list of host:port"),
        ({"REDIS_SENTINELS": "one:many"}, "REDIS_SENTINELS must be"),
        ({"REDIS_SENTINELS": "one", "REDIS_CLUSTER": "true"}, "not both"),
        ({"REDIS_CLUSTER": "true"}, "Unix socket"),
        ({"REDIS_CLUSTER": "true", "REDIS_URL": "redis://host/2"}, "only database 0"),
    ],
)
def test_a_wrong_setting_is_named(env, complaint):
    with pytest.raises(ImproperlyConfigured, match=complaint), using_redis(env):
        pass


def test_the_sentinels_have_a_user_name_of_their_own():
    env = {"REDIS_URL": "redis://app:a@/0", "REDIS_SENTINELS": "one"}
    with using_redis(env | {"REDIS_SENTINEL_USERNAME": "watcher", "REDIS_SENTINEL_PASSWORD": "b"}):
        asking = client().connection_pool.sentinel_manager.sentinel_kwargs
    assert (asking["username"], asking["password"]) == ("watcher", "b")
