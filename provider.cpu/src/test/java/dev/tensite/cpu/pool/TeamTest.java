package dev.tensite.cpu.pool;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class TeamTest {
    private static final Duration PATIENCE = Duration.ofSeconds(30);

    private final Workers workers = new Workers(3);
    private final Team<String> team = new Team<>(workers, 3);

    @AfterEach
    void close() {
        workers.close();
    }

    @Test
    void everyTaskRunsOnce() {
        for (int job = 0; job < 2000; job++) {
            int tasks = job % 23;
            AtomicIntegerArray runs = new AtomicIntegerArray(tasks);
            team.run((_, task, _) -> runs.incrementAndGet(task), "", tasks, 3);
            assertThat(IntStream.range(0, tasks).allMatch(task -> runs.get(task) == 1))
                    .isTrue();
        }
    }

    @Test
    void anErrorInAWorkerReachesTheCaller() {
        assertThatThrownBy(() -> onAllSeats(seat -> {
                    if (seat == 2) {
                        throw new AssertionError("in a worker");
                    }
                }))
                .hasMessage("in a worker");
        assertThat(onAllSeats(_ -> {})).hasSize(3);
    }

    @Test
    void idleWorkersParkAndClosingEndsThem() throws InterruptedException {
        Set<Thread> helpers = onAllSeats(_ -> {});
        helpers.remove(Thread.currentThread());
        long deadline = System.nanoTime() + PATIENCE.toNanos();
        for (Thread helper : helpers) {
            while (helper.getState() != Thread.State.WAITING && System.nanoTime() < deadline) {
                Thread.sleep(1);
            }
            assertThat(helper.getState()).isEqualTo(Thread.State.WAITING);
            assertThat(helper.getContextClassLoader()).isNull();
        }
        workers.close();
        assertThat(helpers).hasSize(2).noneMatch(Thread::isAlive);

        AtomicInteger runs = new AtomicInteger();
        team.run((_, _, _) -> runs.incrementAndGet(), "", 5, 3);
        assertThat(runs).hasValue(5);
    }

    @Test
    void eachFurtherCallerTakesTheTurnOfAHelper() {
        workers.enter();
        assertThat(team.available(8)).isEqualTo(3);
        assertThat(team.available(2)).isEqualTo(2);
        workers.enter();
        assertThat(team.available(8)).isEqualTo(2);
        workers.enter();
        workers.enter();
        assertThat(team.available(8)).isEqualTo(1);
    }

    /** Runs three tasks that wait for one another, and returns their threads. */
    private Set<Thread> onAllSeats(IntConsumer action) {
        Set<Thread> threads = ConcurrentHashMap.newKeySet();
        CountDownLatch arrived = new CountDownLatch(3);
        Job<String> job = (_, _, seat) -> {
            threads.add(Thread.currentThread());
            arrived.countDown();
            try {
                assertThat(arrived.await(PATIENCE.toSeconds(), TimeUnit.SECONDS))
                        .isTrue();
            } catch (InterruptedException e) {
                throw new IllegalStateException(e);
            }
            action.accept(seat);
        };
        team.run(job, "", 3, 3);
        return threads;
    }
}
