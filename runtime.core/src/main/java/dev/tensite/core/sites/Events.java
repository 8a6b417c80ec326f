package dev.tensite.core.sites;

import dev.tensite.RuntimeListener;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Passes events on to listeners. One that throws is logged, and harms neither the others nor the runtime. */
public final class Events {
    private static final Logger LOG = LoggerFactory.getLogger(Events.class);

    private final List<RuntimeListener> listeners;
    private volatile boolean muted;

    public Events() {
        this(new CopyOnWriteArrayList<>(), false);
    }

    private Events(List<RuntimeListener> listeners, boolean muted) {
        this.listeners = listeners;
        this.muted = muted;
    }

    /** A way to the same listeners that drops events until it is unmuted. */
    Events muted() {
        return new Events(listeners, true);
    }

    void unmute() {
        muted = false;
    }

    public void add(RuntimeListener listener) {
        listeners.add(listener);
    }

    public void remove(RuntimeListener listener) {
        listeners.remove(listener);
    }

    void publish(Consumer<RuntimeListener> event) {
        if (muted) {
            return;
        }
        for (RuntimeListener listener : listeners) {
            try {
                event.accept(listener);
            } catch (RuntimeException | LinkageError | AssertionError e) {
                LOG.warn("A runtime listener failed", e);
            }
        }
    }
}
