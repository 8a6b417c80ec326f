package dev.tensite.cuda;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tensite.CancelledException;
import dev.tensite.core.sites.Call;
import dev.tensite.core.trace.Term;
import dev.tensite.cuda.run.Engine;
import dev.tensite.emulator.Machine;
import dev.tensite.emulator.Resources;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ThreadsTest extends OnEmulator {
    private static final int THREADS = 30;

    private static void inParallel(Thread.Builder threads, IntConsumer work) throws Exception {
        try (ExecutorService pool = Executors.newThreadPerTaskExecutor(threads.factory())) {
            List<Future<?>> results = new ArrayList<>();
            for (int thread = 0; thread < THREADS; thread++) {
                int number = thread;
                results.add(pool.submit(() -> work.accept(number)));
            }
            for (Future<?> result : results) {
                result.get();
            }
        }
    }

    private static Thread.Builder kind(boolean virtual) {
        return virtual ? Thread.ofVirtual() : Thread.ofPlatform();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void anyNewThreadCanPrepareCaptureReplayAndClose(boolean virtual) throws Exception {
        start();
        Layer layer = new Layer();

        inParallel(kind(virtual), number -> {
            try (Subject subject = layer.rows(1 + number)) {
                IntStream.range(0, 4).forEach(subject::run);
            }
        });

        assertThat(site.recordings().replayed()).isEqualTo(3 * THREADS);
        assertThat(site.recordings().rejected()).isZero();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void resultsStayRightWhileGraphsAreEvictedAndMemoryIsTrimmed(boolean virtual) throws Exception {
        start(Machine.standard(), new Engine.Sizes(4, 2, MIB), "cuda_graph_capacity=2");
        Layer layer = new Layer();
        List<Subject> subjects = List.of(layer.rows(2), layer.rows(3), subject(Term::neg, 5), subject(Term::abs, 5));

        inParallel(kind(virtual), number -> {
            for (int call = 0; call < 10; call++) {
                subjects.get((number + call) % subjects.size()).run(number * 10 + call);
                if (number == call) {
                    site.trimMemory();
                }
            }
        });

        assertThat(site.flush().runs()).isEqualTo(10 * THREADS);
        assertThat(site.recordings().resident()).isLessThanOrEqualTo(2);
    }

    @Test
    void thirtyThreadsUseFourStreamsAndFourArenas() throws Exception {
        start();
        Subject subject = subject(Term::neg, 100);

        inParallel(Thread.ofPlatform(), number -> IntStream.range(0, 5).forEach(call -> subject.run(number + call)));

        assertThat(gpu.calls("cuStreamCreate")).isLessThanOrEqualTo(4);
        assertThat(gpu.resources().deviceBytes()).isLessThanOrEqualTo(4 * MIB);
    }

    @Test
    void thirtyThreadsAllSucceedOnADeviceWithRoomForOneCall() throws Exception {
        start(Machine.standard().withMemory(100_000), Engine.Sizes.USUAL);
        Subject subject = subject(Term::neg, 8000);

        inParallel(Thread.ofPlatform(), subject::run);

        assertThat(site.flush().runs()).isEqualTo(THREADS);
    }

    /** Starts a call that the device does not finish, and returns when it waits. */
    private Thread stall(FutureTask<?> call) throws InterruptedException {
        gpu.faults().hang();
        long queries = gpu.calls("cuStreamQuery");
        Thread thread = Thread.ofPlatform().start(call);
        while (gpu.calls("cuStreamQuery") == queries) {
            Thread.sleep(1);
        }
        return thread;
    }

    @Test
    void aCallThatWaitsForAStreamKeepsItsDeadline() throws Exception {
        start(Machine.standard(), new Engine.Sizes(1, 512, MIB));
        Subject subject = subject(Term::neg, 4);
        subject.run(1);
        FutureTask<?> stalled = new FutureTask<>(() -> subject.run(2), null);
        stall(stalled);

        assertThatThrownBy(
                        () -> subject.executable.run(List.of(subject.input(1)), new Call(Duration.ofMillis(30), null)))
                .isInstanceOf(CancelledException.class);

        gpu.faults().clear();
        stalled.get();
    }

    @Test
    void memoryThatTheDeviceStillUsesSurvivesAnInterruptATrimAndTheClose() throws Exception {
        start();
        Subject subject = new Layer().rows(3);
        subject.run(1);
        subject.run(2);
        Resources before = gpu.resources();
        FutureTask<Boolean> stalled = new FutureTask<>(() -> {
            subject.run(3);
            return Thread.interrupted();
        });

        stall(stalled).interrupt();
        assertThat(site.trimMemory()).isZero();
        site.close();

        assertThat(gpu.resources()).isEqualTo(before);
        assertThatThrownBy(() -> subject.run(1)).hasMessageContaining("is closed");
        gpu.faults().clear();
        assertThat(stalled.get()).isTrue();
    }
}
