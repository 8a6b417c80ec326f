package dev.tensite.cpu.pool;

import java.time.Duration;

/** Makes the site's threads, which must hold on to nothing of the caller that happens to start them. */
public final class Daemons {
    private Daemons() {}

    public static Thread create(String name, Runnable body) {
        Thread thread = Thread.ofPlatform()
                .name(name)
                .daemon()
                .inheritInheritableThreadLocals(false)
                .unstarted(body);
        thread.setContextClassLoader(null);
        return thread;
    }

    /** Waits for a thread that was told to end. An interrupt ends the wait and stays pending. */
    public static void join(Thread thread, Duration timeout) {
        try {
            thread.join(timeout);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
