package dev.tensite.core.install;

import dev.tensite.admin.Installation;
import dev.tensite.admin.RefusedException;
import dev.tensite.core.settings.Settings;
import dev.tensite.core.sites.Generation;
import dev.tensite.core.sites.SiteCheck;
import dev.tensite.core.sites.SiteRegistry;
import dev.tensite.site.TensorExecutor;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;
import org.osgi.framework.BundleException;
import org.osgi.framework.Constants;
import org.osgi.framework.ServiceReference;
import org.osgi.framework.namespace.PackageNamespace;
import org.osgi.framework.wiring.BundleWiring;

/** Takes a jar as far as a checked candidate, or leaves nothing of it behind. Nothing here touches what serves. */
final class Staging {
    /** How long a started bundle may take to register the sites that its predecessor has. */
    private static final Duration REGISTRATION = Duration.ofSeconds(2);

    private static final Duration POLL = Duration.ofMillis(20);

    private final BundleContext context;
    private final SiteRegistry registry;
    private final SiteServices services;
    private final InstalledBundles bundles;
    private final Supervisor supervisor;
    private final Settings settings;

    Staging(
            BundleContext context,
            SiteRegistry registry,
            SiteServices services,
            InstalledBundles bundles,
            Supervisor supervisor,
            Settings settings) {
        this.context = context;
        this.registry = registry;
        this.services = services;
        this.bundles = bundles;
        this.supervisor = supervisor;
        this.settings = settings;
    }

    /** The origin is where a plain update of the bundle will look for its jar. */
    Candidate stage(Path jar, Path origin, Path scratch, Duration limit) throws IOException, BundleException {
        Bundle bundle;
        try {
            JarCheck.copy(jar, scratch);
            bundle = bundles.install(origin, scratch);
        } finally {
            Files.deleteIfExists(scratch);
        }
        boolean staged = false;
        try {
            List<Bundle> replaced = bundles.named(bundle.getSymbolicName());
            replaced.forEach(bundles::requireUnneeded);
            Candidate candidate = supervisor.run(limit, steps -> {
                List<Generation> generations = start(bundle, replaced, steps);
                return new Candidate(bundle, generations, Findings.of(bundle, examine(generations, steps)));
            });
            staged = true;
            return candidate;
        } finally {
            if (!staged) {
                bundles.discard(bundle);
            }
        }
    }

    private List<Generation> start(Bundle bundle, List<Bundle> replaced, Steps steps)
            throws BundleException, InterruptedException {
        steps.begin("activation");
        // Transient, so that a framework that restarts does not start a bundle that was never promoted.
        bundle.start(Bundle.START_TRANSIENT);
        List<Generation> generations = new ArrayList<>(services.stage(bundle));
        int expected = replaced.stream()
                .mapToInt(old -> services.generationsOf(old).size())
                .sum();
        boolean library = expected == 0
                && bundle.getHeaders().get(Constants.EXPORT_PACKAGE) != null
                && replaced.stream().noneMatch(InstalledBundles::isBuiltIn);
        steps.begin("waiting for the bundle's sites", REGISTRATION);
        long start = System.nanoTime();
        ComponentStates components = requireActivated(bundle);
        // Components that wait for a configuration, and activators with threads, register a little later.
        while (!library
                && generations.size() < Math.max(1, expected)
                && System.nanoTime() - start < REGISTRATION.toNanos()) {
            Thread.sleep(POLL);
            generations.addAll(services.stage(bundle));
            components = requireActivated(bundle);
        }
        if (generations.isEmpty() && !library && !(expected == 0 && mayRegisterLater(bundle, components))) {
            throw new RefusedException(
                    Stream.concat(Stream.of("it registers no site"), components.unsatisfied().stream())
                            .collect(Collectors.joining("; ")));
        }
        if (generations.stream().map(Generation::name).distinct().count() < generations.size()) {
            throw new RefusedException("it registers two sites of the same name");
        }
        return List.copyOf(generations);
    }

    /** A provider whose sites are all switched off has none to show, and can be swapped all the same. */
    private static boolean mayRegisterLater(Bundle bundle, ComponentStates components) {
        return components.unsatisfied().isEmpty()
                && bundle.adapt(BundleWiring.class).getRequiredWires(PackageNamespace.PACKAGE_NAMESPACE).stream()
                        .map(wire -> wire.getCapability().getAttributes().get(PackageNamespace.PACKAGE_NAMESPACE))
                        .anyMatch(TensorExecutor.class.getPackageName()::equals);
    }

    private ComponentStates requireActivated(Bundle bundle) {
        ComponentStates components = new ComponentStates(context, bundle);
        if (!components.failures().isEmpty()) {
            throw new RefusedException(String.join("; ", components.failures()));
        }
        return components;
    }

    /** Checks staged generations, one after the other. */
    List<Installation.Site> examine(List<Generation> generations, Steps steps) throws InterruptedException {
        ServiceReference<SiteCheck> reference = context.getServiceReference(SiteCheck.class);
        SiteCheck table = reference == null ? null : context.getService(reference);
        if (table == null) {
            throw new RefusedException("there is nothing to check it with; start the bundle dev.tensite.testkit");
        }
        try {
            int percent = Settings.INSTALL_CASES_PERCENT.in(settings.values());
            List<Installation.Site> sites = new ArrayList<>();
            for (Generation generation : generations) {
                sites.add(new Examination(registry, generation, steps).conduct(table, percent, supervisor));
            }
            return sites;
        } finally {
            context.ungetService(reference);
        }
    }
}
