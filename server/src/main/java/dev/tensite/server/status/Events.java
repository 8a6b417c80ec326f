package dev.tensite.server.status;

import dev.tensite.Deopt;
import dev.tensite.RuntimeListener;
import dev.tensite.SiteStatus;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;

/** The latest changes to sites and models. They are all text, so they pin no bundle. */
public final class Events implements RuntimeListener {
    private static final int KEPT = 200;

    /** What an event is about. */
    enum Kind {
        MODEL,
        SWAP,
        DEOPT,
        LOSS
    }

    record Event(Instant time, Kind kind, String text, boolean bad) {}

    private final Deque<Event> events = new ArrayDeque<>();

    public void model(String text, boolean bad) {
        add(Kind.MODEL, text, bad);
    }

    @Override
    public void deopted(Deopt deopt) {
        add(
                Kind.DEOPT,
                "site \"" + deopt.site() + "\" is barred from a program for " + deopt.reason() + ": " + deopt.detail(),
                true);
    }

    @Override
    public void lost(SiteStatus site) {
        add(Kind.LOSS, "site \"" + site.name() + "\" is " + site.health(), true);
    }

    @Override
    public void swapped(SiteStatus before, SiteStatus after) {
        add(
                Kind.SWAP,
                "site \"" + after.name() + "\" went from revision " + before.revision() + ", generation "
                        + before.generation() + " to revision " + after.revision() + ", generation "
                        + after.generation(),
                false);
    }

    private synchronized void add(Kind kind, String text, boolean bad) {
        events.addFirst(new Event(Instant.now(), kind, text, bad));
        if (events.size() > KEPT) {
            events.removeLast();
        }
    }

    /** Newest first. */
    synchronized List<Event> list() {
        return List.copyOf(events);
    }
}
