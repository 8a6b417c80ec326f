package dev.tensite.core.install;

import dev.tensite.CancelledException;
import dev.tensite.TensiteException;
import dev.tensite.admin.RefusedException;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.osgi.framework.BundleException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs code that may hang, each piece on a thread of its own, and gives up on a step that takes too long. A fresh thread
 * also takes with it whatever thread locals the code leaves behind.
 */
final class Supervisor {
    private static final Logger LOG = LoggerFactory.getLogger(Supervisor.class);
    private static final int MAX_CAUSES = 16;

    /** Work that reports its steps. */
    interface Work<T> {
        T perform(Steps steps) throws Exception;
    }

    private final Map<Steps, CompletableFuture<?>> awaited = new ConcurrentHashMap<>();
    private volatile boolean closed;

    /** Returns the work's result. Every failure becomes a refusal in text, since a cause would pin its class loader. */
    <T> T run(Duration limit, Work<T> work) {
        Steps steps = new Steps(limit);
        CompletableFuture<T> result = new CompletableFuture<>();
        Thread worker = thread("tensite-install", () -> perform(work, steps, result));
        awaited.put(steps, result);
        try {
            requireOpen();
            worker.start();
            return await(result, steps);
        } finally {
            awaited.remove(steps);
            if (!result.isDone() || result.isCancelled()) {
                steps.abandon();
                worker.interrupt();
            }
        }
    }

    private static <T> void perform(Work<T> work, Steps steps, CompletableFuture<T> result) {
        try {
            result.complete(work.perform(steps));
        } catch (RefusedException refusal) {
            result.completeExceptionally(new RefusedException(String.valueOf(refusal.getMessage())));
        } catch (Exception | Error failure) {
            LOG.debug("A step of an installation failed", failure);
            result.completeExceptionally(
                    new RefusedException(steps.current().name() + " failed: " + describe(failure)));
        }
    }

    private <T> T await(CompletableFuture<T> result, Steps steps) {
        while (true) {
            Steps.Step step = steps.current();
            if (step.nanosLeft() <= 0 && !result.isDone()) {
                throw new RefusedException(step.name() + " did not end within "
                        + step.limit().toSeconds() + " s; if it is only slow, raise install_timeout_s");
            }
            try {
                // A step with extra time may be followed by one without.
                return result.get(Math.min(step.nanosLeft(), steps.limit().toNanos()), TimeUnit.NANOSECONDS);
            } catch (TimeoutException _) {
                requireOpen();
            } catch (CancellationException _) {
                throw closing();
            } catch (ExecutionException e) {
                throw new RefusedException(
                        String.valueOf(Objects.requireNonNull(e.getCause()).getMessage()));
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw new CancelledException("the installation was interrupted", e);
            }
        }
    }

    /** The outermost message, which says what was tried, and the innermost, which says why it failed. */
    static String describe(Throwable failure) {
        Throwable root = failure;
        for (int depth = 0; depth < MAX_CAUSES && root.getCause() != null; depth++) {
            root = root.getCause();
        }
        boolean speaksForItself = failure instanceof TensiteException || failure instanceof BundleException;
        String tried = speaksForItself ? String.valueOf(failure.getMessage()) : failure.toString();
        return tried.contains(String.valueOf(root.getMessage())) ? tried : tried + " (" + root + ")";
    }

    void requireOpen() {
        if (closed) {
            throw closing();
        }
    }

    private static CancelledException closing() {
        return new CancelledException("the runtime is closing");
    }

    /** Gives up on all work, now and later. */
    void close() {
        closed = true;
        awaited.values().forEach(result -> result.cancel(false));
    }

    /** An unstarted daemon that holds on to nothing of the thread that makes it. */
    static Thread thread(String name, Runnable body) {
        Thread thread = Thread.ofPlatform()
                .name(name)
                .daemon()
                .inheritInheritableThreadLocals(false)
                .unstarted(body);
        thread.setContextClassLoader(Supervisor.class.getClassLoader());
        return thread;
    }

    /** Waits for a thread, even if this one has been interrupted before; returns whether it ended. */
    static boolean join(Thread thread, Duration patience) {
        boolean interrupted = Thread.interrupted();
        try {
            return thread.join(patience);
        } catch (InterruptedException _) {
            interrupted = true;
            return false;
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }
}
