package dev.tensite.bench.targets;

import dev.tensite.TensiteException;
import java.time.Duration;
import java.util.Collections;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/** Threads that repeat one call as fast as they can. */
final class Callers {
    private Callers() {}

    /** The time from the start until the last call has ended, over the number of calls. */
    static long nanosPerCall(int callers, Runnable call, Duration time) throws InterruptedException {
        try (ExecutorService threads = Executors.newFixedThreadPool(callers)) {
            long start = System.nanoTime();
            Callable<Long> caller = () -> {
                long calls = 0;
                do {
                    call.run();
                    calls++;
                } while (System.nanoTime() - start < time.toNanos());
                return calls;
            };
            long calls = 0;
            for (Future<Long> finished : threads.invokeAll(Collections.nCopies(callers, caller))) {
                calls += finished.get();
            }
            return (System.nanoTime() - start) / calls;
        } catch (ExecutionException failure) {
            throw new TensiteException("a caller failed: " + failure.getCause(), failure);
        }
    }
}
