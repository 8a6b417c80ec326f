package dev.tensite.core.install;

import dev.tensite.SiteStatus;
import dev.tensite.admin.RefusedException;
import dev.tensite.core.sites.Generation;
import dev.tensite.core.sites.SiteRegistry;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Changes what serves: puts a candidate in the place of its predecessor, or takes a bundle out. */
final class Succession {
    private static final Logger LOG = LoggerFactory.getLogger(Succession.class);

    private final SiteRegistry registry;
    private final SiteServices services;
    private final InstalledBundles bundles;
    private final JarArchive archive;
    private final Path scratch;

    /** Whether the jar that leaves can be rolled back to. One that is itself rolled back cannot. */
    enum Leaving {
        KEPT,
        FORGOTTEN
    }

    Succession(
            SiteRegistry registry, SiteServices services, InstalledBundles bundles, JarArchive archive, Path scratch) {
        this.registry = registry;
        this.services = services;
        this.bundles = bundles;
        this.archive = archive;
        this.scratch = scratch;
    }

    /** All that can fail comes before the candidate serves. */
    void promote(Candidate candidate, Leaving leaving, Duration limit) throws IOException, BundleException {
        Bundle bundle = candidate.bundle();
        List<Bundle> replaced = bundles.named(bundle.getSymbolicName());
        replaced.forEach(bundles::requireUnneeded);
        List<Generation> dropped = replaced.stream()
                .flatMap(old -> services.generationsOf(old).stream())
                .filter(generation -> !candidate.hasSite(generation.name()))
                .toList();
        requireOthersCanServe(dropped, candidate.generations());
        if (bundle.getState() != Bundle.ACTIVE) {
            throw new RefusedException("its bundle was stopped meanwhile; stage it again");
        }
        try {
            boolean keeps = leaving == Leaving.KEPT && !replaced.isEmpty();
            if (keeps) {
                JarArchive.write(replaced.getLast(), scratch);
            } else if (leaving == Leaving.KEPT) {
                // A built-in bundle that was removed is not what this one replaces, and must not return when it goes.
                archive.forgetOriginal(bundle.getSymbolicName());
            }
            // It is running already. This makes a framework that restarts start it again.
            bundle.start();
            if (!registry.promote(candidate.generations())) {
                throw new RefusedException("a site of it was unregistered meanwhile; stage it again");
            }
            services.admit(bundle);
            if (keeps) {
                keep(replaced.getLast());
            }
        } finally {
            boolean _ = scratch.toFile().delete();
        }
        replaced.forEach(old -> bundles.uninstall(old, limit));
        dropped.forEach(generation -> registry.stopWaitingFor(generation.name()));
    }

    private void store(Bundle leaving) throws IOException {
        if (InstalledBundles.isBuiltIn(leaving)) {
            archive.keepOriginal(leaving.getSymbolicName(), scratch);
        }
        archive.push(leaving.getSymbolicName(), scratch);
    }

    private void keep(Bundle old) {
        try {
            store(old);
        } catch (IOException failure) {
            LOG.warn("The jar of {} could not be kept for a rollback: {}", old.getSymbolicName(), failure.toString());
        }
    }

    void remove(Bundle bundle, Leaving leaving, Duration limit) throws IOException {
        List<Generation> generations = services.generationsOf(bundle);
        if (generations.isEmpty() && InstalledBundles.isBuiltIn(bundle)) {
            throw new RefusedException("it is built in and has no site; stop it in the framework if you must");
        }
        bundles.requireUnneeded(bundle);
        requireOthersCanServe(generations, List.of());
        if (leaving == Leaving.KEPT) {
            JarArchive.write(bundle, scratch);
            store(bundle);
        }
        bundles.uninstall(bundle, limit);
        generations.forEach(generation -> registry.stopWaitingFor(generation.name()));
    }

    /** The CPU site must always have a successor: a device answers only what has been checked against it. */
    private void requireOthersCanServe(List<Generation> going, List<Generation> coming) {
        List<String> before = namesOfReady(registry.serving().stream());
        List<String> after = namesOfReady(Stream.concat(
                coming.stream(),
                registry.serving().stream()
                        .flatMap(serving -> going.contains(serving)
                                ? registry.successorOf(serving).stream()
                                : Stream.of(serving))));
        if (before.contains(SiteRegistry.CPU) && !after.contains(SiteRegistry.CPU)) {
            throw new RefusedException("\"cpu\" is the last site that can serve every model; install another over it");
        }
        if (!before.isEmpty() && after.isEmpty()) {
            throw new RefusedException(
                    "\"" + before.getFirst() + "\" is the last site that can serve; install another first");
        }
    }

    private static List<String> namesOfReady(Stream<Generation> generations) {
        return generations
                .flatMap(generation -> Examination.statusOf(generation).stream())
                .filter(site -> site.health().isReady() && !site.name().equals(SiteRegistry.AUTO))
                .map(SiteStatus::name)
                .toList();
    }
}
