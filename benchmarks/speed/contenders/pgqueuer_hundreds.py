"""PgQueuer with batches of 100, which is as many as Jobmill claims ahead."""

from benchmarks.speed.contenders.pgqueuer_queue import main

if __name__ == "__main__":
    main(batch_size=100)
