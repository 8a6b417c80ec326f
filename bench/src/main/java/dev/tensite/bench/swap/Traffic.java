package dev.tensite.bench.swap;

import dev.tensite.Formula;
import dev.tensite.LoadOptions;
import dev.tensite.Model;
import dev.tensite.Result;
import dev.tensite.Tensor;
import dev.tensite.TensorRuntime;
import java.time.Duration;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;

/** Threads that call a model without end, and check every result against exact arithmetic. */
public final class Traffic implements AutoCloseable {
    private static final int WIDTH = 48;
    private static final int MAX_ROWS = 8;
    private static final int MAX_PROBLEMS = 10;

    private final Model model;
    private final Duration pause;
    private final List<Thread> threads;
    private final LongAdder calls = new LongAdder();
    private final LongAdder problemCount = new LongAdder();
    private final Queue<String> problems = new ArrayBlockingQueue<>(MAX_PROBLEMS);
    private final Set<Long> generations = ConcurrentHashMap.newKeySet();
    private volatile boolean stopped;

    /** Starts threads on {@code -(a x w)}, with small whole numbers; each pauses between its calls. */
    public Traffic(TensorRuntime runtime, String site, int threadCount, Duration pause) {
        float[][] weights = new float[WIDTH][WIDTH];
        for (int i = 0; i < WIDTH * WIDTH; i++) {
            weights[i / WIDTH][i % WIDTH] = weight(i / WIDTH, i % WIDTH);
        }
        Tensor matrix = Tensor.of(weights);
        this.model = runtime.define(
                Formula.of(a -> a.matmul(matrix).neg()),
                LoadOptions.builder().name("traffic").site(site).build());
        this.pause = pause;
        this.threads = IntStream.range(0, threadCount)
                .mapToObj(seed ->
                        Thread.ofPlatform().daemon().name("traffic-" + seed).unstarted(() -> drive(seed)))
                .toList();
        threads.forEach(Thread::start);
    }

    private static float weight(int row, int column) {
        return (row * 7 + column * 3) % 11 - 5;
    }

    private void drive(int seed) {
        SplittableRandom random = new SplittableRandom(seed);
        while (!stopped) {
            try {
                call(random);
            } catch (RuntimeException | LinkageError failure) {
                note(failure.toString());
            }
            calls.increment();
            LockSupport.parkNanos(pause.toNanos());
        }
    }

    /** Each row has one element that is not zero, so that the answer is a multiple of a row of the weights. */
    private void call(SplittableRandom random) {
        float[][] input = new float[1 + random.nextInt(MAX_ROWS)][WIDTH];
        int[] picked = random.ints(input.length, 0, WIDTH).toArray();
        for (int row = 0; row < input.length; row++) {
            input[row][picked[row]] = 1 + random.nextInt(100);
        }
        Result result = model.run(Tensor.of(input));
        generations.add(result.route().legs().getLast().generation());
        float[][] output = result.get(0).toFloatRows();
        for (int i = 0; i < input.length * WIDTH; i++) {
            int row = i / WIDTH;
            if (output[row][i % WIDTH] != -input[row][picked[row]] * weight(picked[row], i % WIDTH)) {
                note("a wrong result from " + result.route());
                return;
            }
        }
    }

    private void note(String problem) {
        problemCount.increment();
        problems.offer(problem);
    }

    /** Returns once some more calls have ended. */
    public void awaitCalls(int count) throws InterruptedException {
        long goal = calls() + count;
        while (calls() < goal) {
            Thread.sleep(2);
        }
    }

    public long calls() {
        return calls.sum();
    }

    /** How many calls failed or gave a wrong result. */
    public long problemCount() {
        return problemCount.sum();
    }

    /** The first few of them. */
    public List<String> problems() {
        return List.copyOf(problems);
    }

    /** The generations that have answered. */
    public Set<Long> generations() {
        return Set.copyOf(generations);
    }

    @Override
    public void close() {
        stopped = true;
        try {
            for (Thread thread : threads) {
                thread.join();
            }
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        }
        model.close();
    }
}
