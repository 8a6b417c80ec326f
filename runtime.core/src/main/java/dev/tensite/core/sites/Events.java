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

    private final List<RuntimeListener> listeners = new CopyOnWriteArrayList<>();

    public void add(RuntimeListener listener) {
        listeners.add(listener);
    }

    public void remove(RuntimeListener listener) {
        listeners.remove(listener);
    }

    void publish(Consumer<RuntimeListener> event) {
        for (RuntimeListener listener : listeners) {
            try {
                event.accept(listener);
            } catch (RuntimeException e) {
                LOG.warn("A runtime listener failed", e);
            }
        }
    }
}
