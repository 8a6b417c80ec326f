package dev.tensite.core.install;

import java.util.Collection;
import java.util.Objects;
import java.util.function.Predicate;
import org.osgi.framework.Bundle;
import org.osgi.framework.hooks.bundle.CollisionHook;
import org.osgi.framework.hooks.resolver.ResolverHook;
import org.osgi.framework.hooks.resolver.ResolverHookFactory;
import org.osgi.framework.wiring.BundleCapability;
import org.osgi.framework.wiring.BundleRequirement;
import org.osgi.framework.wiring.BundleRevision;

/** Framework hooks that let a withheld bundle live beside the one of the same name without touching it. */
final class Isolation implements CollisionHook, ResolverHook, ResolverHookFactory {
    private final Bundle installer;
    private final Predicate<Bundle> withheld;

    Isolation(Bundle installer, Predicate<Bundle> withheld) {
        this.installer = installer;
        this.withheld = withheld;
    }

    /** A rebuilt jar often has an unchanged version, which the framework would refuse. */
    @Override
    public void filterCollisions(int operation, Bundle target, Collection<Bundle> collisions) {
        if (operation == INSTALLING && target.equals(installer)) {
            collisions.clear();
        } else if (operation == UPDATING) {
            collisions.removeIf(withheld);
        }
    }

    @Override
    public ResolverHook begin(Collection<BundleRevision> triggers) {
        return this;
    }

    @Override
    public void filterResolvable(Collection<BundleRevision> candidates) {}

    @Override
    public void filterSingletonCollisions(BundleCapability singleton, Collection<BundleCapability> collisions) {
        collisions.removeIf(other -> withheld.test(singleton.getRevision().getBundle())
                || withheld.test(other.getRevision().getBundle()));
    }

    /**
     * Nothing may come to depend on a bundle that could yet be dropped. And a bundle that imports a package which it
     * also exports must not get the old one's: it would run the old code, and keep it loaded.
     */
    @Override
    public void filterMatches(BundleRequirement requirement, Collection<BundleCapability> matches) {
        Bundle requirer = requirement.getRevision().getBundle();
        matches.removeIf(match -> {
            Bundle provider = match.getRevision().getBundle();
            boolean predecessor =
                    withheld.test(requirer) && Objects.equals(provider.getSymbolicName(), requirer.getSymbolicName());
            return !provider.equals(requirer) && (predecessor || withheld.test(provider));
        });
    }

    @Override
    public void end() {}
}
