package dev.tensite.core.install;

import dev.tensite.admin.RefusedException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;
import org.osgi.framework.BundleException;
import org.osgi.framework.Constants;
import org.osgi.framework.hooks.bundle.CollisionHook;
import org.osgi.framework.hooks.resolver.ResolverHookFactory;
import org.osgi.framework.wiring.BundleWire;
import org.osgi.framework.wiring.BundleWiring;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The framework's bundles as the installer sees them: installing one beside another, and getting rid of one. */
final class InstalledBundles {
    private static final Logger LOG = LoggerFactory.getLogger(InstalledBundles.class);

    /** As a fragment of the jar's URL it makes a location unique, and a plain update can still read that location. */
    private static final String MARK = "#tensite-";

    private static final Duration PATIENCE = Duration.ofSeconds(2);

    private final BundleContext context;
    private final SiteServices services;
    private final AtomicBoolean hooked = new AtomicBoolean();

    InstalledBundles(BundleContext context, SiteServices services) {
        this.context = context;
        this.services = services;
    }

    /** Installs a copy of a jar, withheld and not started. */
    Bundle install(Path origin, Path copy) throws IOException, BundleException {
        if (!hooked.getAndSet(true)) {
            String[] hooks = {CollisionHook.class.getName(), ResolverHookFactory.class.getName()};
            context.registerService(hooks, new Isolation(context.getBundle(), services::isWithheld), null);
        }
        try (InputStream content = Files.newInputStream(copy)) {
            Bundle bundle = context.installBundle(origin.toUri() + MARK + UUID.randomUUID(), content);
            services.withhold(bundle);
            return bundle;
        }
    }

    /** Whether a bundle got into the framework some other way. */
    static boolean isBuiltIn(Bundle bundle) {
        return !bundle.getLocation().contains(MARK);
    }

    /** The bundles of a name that are not withheld, the one in use last. There are several only after a crash. */
    List<Bundle> named(String symbolicName) {
        return Stream.of(context.getBundles())
                .filter(bundle -> symbolicName.equals(bundle.getSymbolicName()) && !services.isWithheld(bundle))
                .sorted(Comparator.comparing((Bundle bundle) -> bundle.getState() == Bundle.ACTIVE)
                        .thenComparingLong(Bundle::getBundleId))
                .toList();
    }

    /** Refuses a bundle whose going would take others with it. */
    void requireUnneeded(Bundle bundle) {
        if (bundle.getBundleId() == Constants.SYSTEM_BUNDLE_ID || bundle.equals(context.getBundle())) {
            throw new RefusedException(bundle.getSymbolicName() + " is the runtime itself; restart to change it");
        }
        BundleWiring wiring = bundle.adapt(BundleWiring.class);
        List<BundleWire> wires = wiring == null ? null : wiring.getProvidedWires(null);
        List<String> users = Objects.requireNonNullElse(wires, List.<BundleWire>of()).stream()
                .map(wire -> wire.getRequirer().getBundle())
                .filter(user -> !user.equals(bundle) && user.getState() != Bundle.UNINSTALLED)
                .map(user -> String.valueOf(user.getSymbolicName()))
                .distinct()
                .toList();
        if (!users.isEmpty()) {
            throw new RefusedException(bundle.getSymbolicName() + " is used by " + String.join(", ", users)
                    + "; remove those first, or update and refresh it in the framework");
        }
    }

    /**
     * Drains and uninstalls a bundle. If its code hangs, that goes on in the background, and the bundle stays withheld.
     *
     * @param patience how long the bundle may take to drain and stop
     */
    void uninstall(Bundle bundle, Duration patience) {
        services.withhold(bundle);
        Thread remover = Supervisor.thread("tensite-uninstall", () -> uninstallNow(bundle));
        remover.start();
        if (!Supervisor.join(remover, patience)) {
            // Declarative Services would wait a minute for a hung activation, with the bundle locked.
            remover.interrupt();
            if (!Supervisor.join(remover, PATIENCE)) {
                LOG.warn("Bundle {} gets no calls but has not stopped; it goes when it does", bundle.getBundleId());
            }
        }
    }

    /** The same for a bundle that never served. */
    void discard(Bundle bundle) {
        uninstall(bundle, PATIENCE);
    }

    private void uninstallNow(Bundle bundle) {
        services.drain(bundle);
        // The first attempt may be interrupted while it waits for the bundle's lock.
        for (int attempt = 0; attempt < 2 && bundle.getState() != Bundle.UNINSTALLED; attempt++) {
            try {
                boolean _ = Thread.interrupted();
                bundle.uninstall();
            } catch (BundleException | RuntimeException failure) {
                LOG.debug("Bundle {} was not uninstalled", bundle.getBundleId(), failure);
            }
        }
        if (bundle.getState() == Bundle.UNINSTALLED) {
            services.admit(bundle);
        }
    }
}
