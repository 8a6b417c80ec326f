package dev.tensite.core.install;

import dev.tensite.admin.RefusedException;
import dev.tensite.core.settings.Configurable;
import dev.tensite.core.settings.Settings;
import dev.tensite.core.sites.Generation;
import dev.tensite.core.sites.SiteRegistry;
import dev.tensite.site.TensorExecutor;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;
import org.osgi.framework.BundleEvent;
import org.osgi.framework.Constants;
import org.osgi.framework.ServiceReference;
import org.osgi.framework.SynchronousBundleListener;
import org.osgi.util.tracker.ServiceTracker;
import org.osgi.util.tracker.ServiceTrackerCustomizer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Makes a generation of each {@link TensorExecutor} service, and drains it before the service goes. The services of a
 * withheld bundle are only noted, for the installer to stage.
 */
public final class SiteServices implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(SiteServices.class);

    private final BundleContext context;
    private final SiteRegistry registry;
    private final Settings settings;
    private final Set<Bundle> withheld = ConcurrentHashMap.newKeySet();
    private final Set<Service> services = ConcurrentHashMap.newKeySet();
    private final ServiceTracker<TensorExecutor, Service> tracker;
    private final SynchronousBundleListener stops = this::drainStopping;

    public SiteServices(BundleContext context, SiteRegistry registry, Settings settings) {
        this.context = context;
        this.registry = registry;
        this.settings = settings;
        this.tracker = new ServiceTracker<>(context, TensorExecutor.class, new Tracking());
    }

    public void open() {
        context.addBundleListener(stops);
        tracker.open();
    }

    @Override
    public void close() {
        tracker.close();
        context.removeBundleListener(stops);
    }

    /** An activator's {@code stop} may free what its site needs before the framework unregisters the service. */
    private void drainStopping(BundleEvent event) {
        if (event.getType() == BundleEvent.STOPPING) {
            drain(event.getBundle());
        }
    }

    /** Takes all sites of a bundle out of service, and waits a bounded time for their calls. */
    void drain(Bundle bundle) {
        of(bundle).forEach(Service::end);
    }

    void withhold(Bundle bundle) {
        withheld.add(bundle);
    }

    boolean isWithheld(Bundle bundle) {
        return withheld.contains(bundle);
    }

    /** Treats a bundle as any other from now on. Sites that it has registered since it was staged begin to serve. */
    void admit(Bundle bundle) {
        withheld.remove(bundle);
        of(bundle).forEach(Service::serve);
    }

    /** Stages every site of a withheld bundle. This runs the bundle's code. */
    List<Generation> stage(Bundle bundle) {
        return of(bundle).stream().flatMap(service -> service.first().stream()).toList();
    }

    /** Stages a further generation of a site that is registered. */
    Generation stageAgain(Generation running) {
        return serviceOf(running)
                .flatMap(service -> service.attach(registry.stage(running.executor())))
                .orElseThrow(() -> new RefusedException("the site was unregistered meanwhile"));
    }

    List<Generation> generationsOf(Bundle bundle) {
        return of(bundle).stream()
                .flatMap(service -> service.generations.stream())
                .toList();
    }

    Optional<Bundle> bundleOf(Generation generation) {
        return serviceOf(generation).map(service -> service.bundle);
    }

    /** Drains one generation of a service that stays. */
    void remove(Generation generation) {
        serviceOf(generation).ifPresent(service -> service.generations.remove(generation));
        registry.remove(generation);
    }

    private Optional<Service> serviceOf(Generation generation) {
        return services.stream()
                .filter(service -> service.generations.contains(generation))
                .findAny();
    }

    private List<Service> of(Bundle bundle) {
        return services.stream()
                .filter(service -> service.bundle.equals(bundle))
                .sorted(Comparator.comparingLong(service -> service.id))
                .toList();
    }

    private final class Tracking implements ServiceTrackerCustomizer<TensorExecutor, Service> {
        @Override
        public @Nullable Service addingService(ServiceReference<TensorExecutor> reference) {
            Bundle bundle = reference.getBundle();
            if (bundle == null) {
                return null;
            }
            Service service = new Service(reference, bundle);
            services.add(service);
            if (!isWithheld(bundle)) {
                service.serve();
            }
            return service;
        }

        @Override
        public void modifiedService(ServiceReference<TensorExecutor> reference, Service service) {}

        @Override
        public void removedService(ServiceReference<TensorExecutor> reference, Service service) {
            service.end();
            services.remove(service);
            if (service.taken.get()) {
                context.ungetService(reference);
            }
        }
    }

    /** One registration. No lock is held while the site's code runs, and the registration may end at any time. */
    private final class Service {
        final ServiceReference<TensorExecutor> reference;
        final Bundle bundle;
        final long id;
        final AtomicBoolean taken = new AtomicBoolean();
        final List<Generation> generations = new CopyOnWriteArrayList<>();
        private volatile @Nullable Configurable configurable;
        private volatile boolean ended;

        Service(ServiceReference<TensorExecutor> reference, Bundle bundle) {
            this.reference = reference;
            this.bundle = bundle;
            this.id = (Long) reference.getProperty(Constants.SERVICE_ID);
        }

        void serve() {
            try {
                first().ifPresent(generation -> registry.promote(List.of(generation)));
            } catch (RuntimeException | LinkageError failure) {
                LOG.warn("A site of bundle {} cannot be used", bundle.getBundleId(), failure);
            }
        }

        /** Stages the first generation; empty if that was done before, or if the site did not activate. */
        Optional<Generation> first() {
            TensorExecutor executor = ended || taken.getAndSet(true) ? null : context.getService(reference);
            if (executor == null) {
                return Optional.empty();
            }
            // Components bind in no fixed order, and a site must have its settings before its first call.
            if (executor instanceof Configurable target) {
                configurable = target;
                settings.add(target);
            }
            return attach(registry.stage(executor));
        }

        Optional<Generation> attach(Generation generation) {
            generations.add(generation);
            if (ended) {
                end();
                return Optional.empty();
            }
            return Optional.of(generation);
        }

        void end() {
            ended = true;
            // Newest first, so that a staged one cannot be promoted while an older one drains.
            List.copyOf(generations).reversed().forEach(registry::remove);
            generations.clear();
            Configurable target = configurable;
            if (target != null) {
                configurable = null;
                settings.remove(target);
            }
        }
    }
}
