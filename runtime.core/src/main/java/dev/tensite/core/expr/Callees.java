package dev.tensite.core.expr;

import dev.tensite.BadRequestException;
import dev.tensite.core.sites.Holds;
import dev.tensite.core.sites.SiteRegistry;
import java.util.HashSet;
import java.util.Set;

/** The models that a formula has called. Their weights must live as long as the formula's programs. */
public final class Callees {
    private final SiteRegistry registry;
    private final Set<Holds> held = new HashSet<>();

    public Callees(SiteRegistry registry) {
        this.registry = registry;
    }

    /** Holds a model of the given registry from now on; returns false if it is already freed. */
    public synchronized boolean hold(Holds model, SiteRegistry owner) {
        if (!owner.equals(registry)) {
            throw new BadRequestException("a formula can call only models of its own runtime");
        }
        return held.contains(model) || (model.acquire() && held.add(model));
    }

    public synchronized void releaseAll() {
        held.forEach(Holds::release);
        held.clear();
    }
}
