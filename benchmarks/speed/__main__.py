"""Runs the benchmarks on throwaway servers, and prints a table for each."""

import os
import platform
from argparse import ArgumentParser

import django
import psutil


def main() -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
    django.setup()
    from benchmarks.speed import brokers, channels, growth, imports, large, overhead, release, tasks
    from benchmarks.speed.stage import open_stage
    from scheduler.process.console import positive_int

    every = (
        imports.imports,
        release.against_release,
        release.deferred_work,
        imports.long_feed,
        growth.long_json,
        growth.paid_feed,
        growth.feeds_at_once,
        growth.deriving_again,
        imports.slow_feeds,
        tasks.throughput,
        tasks.latency,
        tasks.rescue,
        tasks.full_table,
        tasks.scaling,
        brokers.brokers,
        channels.channel_files,
        overhead.idle,
        overhead.start_up,
        large.large_database,
    )
    by_name = {benchmark.__name__: benchmark for benchmark in every}
    parser = ArgumentParser(prog="python -m benchmarks.speed", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"any of {', '.join(by_name)}")
    parser.add_argument("--runs", type=positive_int, default=3, help="to take each median of (3)")
    parser.add_argument("--alone", action="store_true", help="leave out the peers")
    options = parser.parse_args()
    if unknown := set(options.names) - set(by_name):
        parser.error(f"there is no benchmark {unknown.pop()}; --help lists them")

    memory = psutil.virtual_memory().total / 2**30
    print(f"{os.cpu_count()} {platform.machine()} cores, {memory:.0f} GB, Python {platform.python_version()}")
    with open_stage(options.runs, with_peers=not options.alone) as stage:
        for name in options.names or by_name:
            print(f"\n{name}: {by_name[name].__doc__}\n", flush=True)
            stage.reset()
            by_name[name](stage)


if __name__ == "__main__":
    main()
