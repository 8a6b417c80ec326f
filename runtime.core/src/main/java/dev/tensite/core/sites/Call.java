package dev.tensite.core.sites;

import dev.tensite.CancelledException;
import dev.tensite.Route;
import dev.tensite.program.Node;
import dev.tensite.site.CallContext;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One call of a model: its deadline, its caller, and the route that it has taken so far. */
public final class Call implements CallContext {
    private static final int MAX_LEGS = 64;
    private static final Duration LONGEST = Duration.ofDays(36_500);

    private record Taken(List<Route.Leg> legs) implements Route {
        @Override
        public String toString() {
            return legs.stream().map(Object::toString).collect(Collectors.joining("; then "));
        }
    }

    private final Thread caller = Thread.currentThread();
    private final @Nullable Duration deadline;
    private final long endNanos;
    private final @Nullable KernelObserver observer;
    private final @Nullable CallContext outer;
    private List<Route.Leg> legs = List.of();
    private @Nullable Router diversion;

    /** Starts a call on the current thread. */
    public Call(@Nullable Duration deadline, @Nullable KernelObserver observer) {
        this(deadline, observer, null);
    }

    /** Starts a call on the current thread for someone who came through the site contract, and reports to them. */
    public static Call within(CallContext outer) {
        return new Call(outer.remaining().orElse(null), outer.isObserved() ? observerOf(outer) : null, outer);
    }

    private static KernelObserver observerOf(CallContext context) {
        return new KernelObserver() {
            @Override
            public void kernel(Node node, String kernel, long nanos) {
                context.kernel(node, kernel, nanos);
            }

            @Override
            public void miss(Node node, String fallback) {
                context.miss(node, fallback);
            }
        };
    }

    private Call(@Nullable Duration deadline, @Nullable KernelObserver observer, @Nullable CallContext outer) {
        this.outer = outer;
        this.deadline = deadline;
        this.endNanos = deadline == null ? 0 : System.nanoTime() + nanosOf(deadline);
        this.observer = observer;
    }

    private static long nanosOf(Duration duration) {
        return duration.isNegative()
                ? 0
                : Collections.min(List.of(duration, LONGEST)).toNanos();
    }

    @Override
    public void checkpoint() {
        if (outer != null) {
            outer.checkpoint();
        }
        if (caller.isInterrupted()) {
            throw new CancelledException("the call was interrupted");
        }
        if (deadline != null && System.nanoTime() - endNanos >= 0) {
            throw new CancelledException("the call passed its deadline of " + nanosOf(deadline) / 1e6 + " ms");
        }
    }

    @Override
    public Optional<Duration> remaining() {
        return deadline == null
                ? Optional.empty()
                : Optional.of(Duration.ofNanos(Math.max(0, endNanos - System.nanoTime())));
    }

    @Override
    public boolean isObserved() {
        return observer != null;
    }

    @Override
    public void kernel(Node node, String kernel, long nanos) {
        if (observer != null) {
            observer.kernel(node, kernel, nanos);
        }
    }

    @Override
    public void miss(Node node, String fallback) {
        if (observer != null) {
            observer.miss(node, fallback);
        }
    }

    @Override
    public void moved(long uploaded, long downloaded) {
        if (outer != null) {
            outer.moved(uploaded, downloaded);
        }
    }

    @Override
    public void synchronised() {
        if (outer != null) {
            outer.synchronised();
        }
    }

    KernelObserver asObserver() {
        return Objects.requireNonNull(observer);
    }

    /** Has every job of this call go to a router, if one is given, whichever site its model asked for. */
    public Call divertedTo(@Nullable Router router) {
        diversion = router;
        return this;
    }

    @Nullable
    Router diversion() {
        return diversion;
    }

    /** Notes who answered a program. Past the bound, the last leg is overwritten. */
    public void answered(Leg leg) {
        if (legs.isEmpty()) {
            legs = List.of(leg);
        } else if (!legs.getLast().equals(leg)) {
            List<Route.Leg> longer = new ArrayList<>(legs.subList(0, Math.min(legs.size(), MAX_LEGS - 1)));
            longer.add(leg);
            legs = List.copyOf(longer);
        }
    }

    public Route route() {
        return new Taken(legs);
    }
}
