package dev.tensite.core.install;

import dev.tensite.BadRequestException;
import dev.tensite.CancelledException;
import dev.tensite.TensorRuntime;
import dev.tensite.admin.Installation;
import dev.tensite.admin.Installer;
import dev.tensite.admin.RefusedException;
import dev.tensite.core.settings.Settings;
import dev.tensite.core.sites.Generation;
import dev.tensite.core.sites.SiteRegistry;
import dev.tensite.site.Recompile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.SequencedMap;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import java.util.stream.Collectors;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;
import org.osgi.framework.BundleEvent;
import org.osgi.framework.BundleException;
import org.osgi.framework.Constants;
import org.osgi.framework.SynchronousBundleListener;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Makes one change at a time, finds what a name means, and puts the action in front of each refusal. */
public final class BundleInstaller implements Installer, AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(BundleInstaller.class);
    private static final int MAX_STAGED = 16;
    private static final int MAX_REMOVED_SITES = 256;
    private static final Duration CLOSING_PATIENCE = Duration.ofSeconds(5);

    private interface Change<T> {
        T make() throws IOException, BundleException;
    }

    private final BundleContext context;
    private final SiteRegistry registry;
    private final SiteServices services;
    private final Settings settings;
    private final Path storage;
    private final InstalledBundles bundles;
    private final JarArchive archive;
    private final Staging staging;
    private final Succession succession;
    private final Supervisor supervisor = new Supervisor();
    private final ReentrantLock lock = new ReentrantLock(true);
    private final List<Candidate> staged = new CopyOnWriteArrayList<>();
    private final Set<DeployFolder> folders = ConcurrentHashMap.newKeySet();

    /** The bundles of sites that were removed, so that a site's name can still roll one back. */
    private final SequencedMap<String, String> removedSites = new LinkedHashMap<>();

    /** The framework stops bundles newest first, so it would reach a hung candidate before it reaches this one. */
    private final SynchronousBundleListener shutdown = event -> {
        if (event.getType() == BundleEvent.STOPPING && event.getBundle().getBundleId() == Constants.SYSTEM_BUNDLE_ID) {
            supervisor.close();
        }
    };

    public BundleInstaller(BundleContext context, SiteRegistry registry, SiteServices services, Settings settings) {
        this.context = context;
        this.registry = registry;
        this.services = services;
        this.settings = settings;
        this.storage = context.getDataFile("installer").toPath();
        this.bundles = new InstalledBundles(context, services);
        this.archive = new JarArchive(storage.resolve("previous"));
        this.staging = new Staging(context, registry, services, bundles, supervisor, settings);
        this.succession = new Succession(registry, services, bundles, archive, storage.resolve("leaving.jar"));
        context.addBundleListener(shutdown);
    }

    @Override
    public Installation install(Path jar) {
        return deploy(jar).findings();
    }

    Candidate deploy(Path jar) {
        return change("install " + jar, () -> installNow(jar, jar, Succession.Leaving.KEPT));
    }

    private Candidate installNow(Path jar, Path origin, Succession.Leaving leaving)
            throws IOException, BundleException {
        Candidate candidate = stageNow(jar, origin);
        try {
            promoteNow(candidate, leaving);
            return candidate;
        } finally {
            dropNow(candidate);
        }
    }

    @Override
    public Installation stage(Path jar) {
        return change("stage " + jar, () -> {
            if (staged.size() >= MAX_STAGED) {
                throw new RefusedException(MAX_STAGED + " candidates are waiting; promote or drop one first");
            }
            return stageNow(jar, jar).findings();
        });
    }

    private Candidate stageNow(Path jar, Path origin) throws IOException, BundleException {
        Candidate candidate = staging.stage(jar, origin, storage.resolve("arriving.jar"), limit());
        // Generations of one name must be promoted in the order of their numbers.
        for (Candidate earlier : staged) {
            if (earlier.isCalled(candidate.findings().bundle())
                    || earlier.generations().stream().map(Generation::name).anyMatch(candidate::hasSite)) {
                dropNow(earlier);
            }
        }
        staged.add(candidate);
        return candidate;
    }

    @Override
    public List<Installation> staged() {
        return staged.stream().map(Candidate::findings).toList();
    }

    @Override
    public Installation promote(String name) {
        return change("promote " + name, () -> {
            Candidate candidate = candidate(name);
            promoteNow(candidate, Succession.Leaving.KEPT);
            return candidate.findings();
        });
    }

    private void promoteNow(Candidate candidate, Succession.Leaving leaving) throws IOException, BundleException {
        for (Generation generation : candidate.generations()) {
            supervisor.run(limit(), steps -> {
                new Examination(registry, generation, steps).catchUp();
                return generation;
            });
        }
        succession.promote(candidate, leaving, limit());
        staged.remove(candidate);
        LOG.info(
                "Bundle {} {} serves",
                candidate.findings().bundle(),
                candidate.findings().version());
    }

    @Override
    public void drop(String name) {
        change("drop " + name, () -> dropNow(candidate(name)));
    }

    private boolean dropNow(Candidate candidate) {
        boolean waited = staged.remove(candidate);
        if (waited) {
            bundles.discard(candidate.bundle());
        }
        return waited;
    }

    private Candidate candidate(String name) {
        return staged.stream()
                .filter(candidate -> candidate.isCalled(name))
                .findFirst()
                .orElseThrow(() -> new BadRequestException("no candidate is called \"" + name + "\"; the staged bundles"
                        + " are " + staged().stream().map(Installation::bundle).toList()));
    }

    @Override
    public Installation rollBack(String name) {
        return change("roll back " + name, () -> {
            Optional<Bundle> current = find(name);
            String symbolicName =
                    current.map(Bundle::getSymbolicName).orElseGet(() -> removedSites.getOrDefault(name, name));
            List<Path> previous = archive.previous(symbolicName);
            if (previous.isEmpty()) {
                return uncover(current.orElseThrow(() -> unknown(name)));
            }
            Path origin = archive.restored(symbolicName);
            Candidate restored = installNow(previous.getLast(), origin, Succession.Leaving.FORGOTTEN);
            Files.move(previous.getLast(), origin, StandardCopyOption.REPLACE_EXISTING);
            return restored.findings();
        });
    }

    /** Rolls back a bundle that stood in front of another's sites, which are still running. */
    private Installation uncover(Bundle bundle) throws IOException {
        List<Installation.Site> sites = new ArrayList<>();
        Bundle earlier = null;
        for (Generation generation : services.generationsOf(bundle)) {
            Generation successor = registry.successorOf(generation).orElse(null);
            if (successor != null && registry.serving().contains(generation)) {
                sites.add(Findings.OfSite.unchecked(successor.status(), Examination.statusOf(generation)));
                earlier = services.bundleOf(successor).orElse(earlier);
            }
        }
        if (earlier == null) {
            throw new RefusedException("no earlier jar of " + bundle.getSymbolicName() + " is kept");
        }
        succession.remove(bundle, Succession.Leaving.FORGOTTEN, limit());
        return Findings.of(earlier, sites);
    }

    @Override
    public void remove(String name) {
        change("remove " + name, () -> removeNow(find(name).orElseThrow(() -> unknown(name))));
    }

    private Bundle removeNow(Bundle bundle) throws IOException {
        List<Generation> generations = services.generationsOf(bundle);
        succession.remove(bundle, Succession.Leaving.KEPT, limit());
        generations.forEach(generation -> removedSites.putLast(generation.name(), bundle.getSymbolicName()));
        while (removedSites.size() > MAX_REMOVED_SITES) {
            removedSites.pollFirstEntry();
        }
        return bundle;
    }

    /** Undoes a deployment, unless something else has replaced that bundle since. */
    void withdraw(Path jar, long bundleId) {
        change("remove " + jar, () -> {
            Bundle bundle = context.getBundle(bundleId);
            if (bundle == null || services.isWithheld(bundle)) {
                return false;
            }
            Optional<Path> original = archive.original(bundle.getSymbolicName());
            if (original.isPresent()) {
                installNow(original.get(), original.get(), Succession.Leaving.KEPT);
            } else {
                removeNow(bundle);
            }
            return true;
        });
    }

    boolean isInstalled(long bundleId) {
        return context.getBundle(bundleId) != null;
    }

    @Override
    public Installation recompile(String site) {
        return change("recompile " + site, () -> {
            Generation old = registry.serving(site).orElseThrow(() -> unknown(site));
            Bundle bundle = services.bundleOf(old).orElseThrow(() -> unknown(site));
            if (staged.stream().anyMatch(candidate -> candidate.hasSite(site))) {
                throw new RefusedException("a candidate for it is staged; promote or drop that first");
            }
            Generation renewed = supervisor.run(limit(), steps -> {
                steps.begin("recompiling");
                old.executor().capability(Recompile.class).ifPresent(Recompile::recompile);
                steps.begin("asking the site for its card");
                return services.stageAgain(old);
            });
            Generation leaving = renewed;
            try {
                List<Generation> generations = List.of(renewed);
                List<Installation.Site> sites = supervisor.run(limit(), steps -> staging.examine(generations, steps));
                if (!renewed.name().equals(site) || !registry.promote(generations)) {
                    throw new RefusedException("the site was unregistered or renamed meanwhile");
                }
                leaving = old;
                return Findings.of(bundle, sites);
            } finally {
                services.remove(leaving);
            }
        });
    }

    @Override
    public TensorRuntime.Subscription watch(Path folder) {
        supervisor.requireOpen();
        DeployFolder watched = new DeployFolder(folder, this);
        folders.add(watched);
        TensorRuntime.Subscription subscription = () -> {
            folders.remove(watched);
            watched.close();
        };
        try {
            watched.start();
            // Checked again now that close() can see the folder.
            supervisor.requireOpen();
            return subscription;
        } catch (RuntimeException failure) {
            subscription.close();
            throw failure;
        }
    }

    private Optional<Bundle> find(String name) {
        return registry.serving(name)
                .flatMap(services::bundleOf)
                .or(() -> bundles.named(name).reversed().stream().findFirst());
    }

    private BadRequestException unknown(String name) {
        return new BadRequestException("no site or bundle is called \"" + name + "\"; the sites are "
                + registry.serving().stream().map(Generation::name).collect(Collectors.joining(", ")));
    }

    private Duration limit() {
        return Duration.ofSeconds(Settings.INSTALL_TIMEOUT_S.in(settings.values()));
    }

    private <T> T change(String action, Change<T> change) {
        if (lock.isHeldByCurrentThread()) {
            throw new BadRequestException("cannot " + action + " from a listener; do it on another thread");
        }
        try {
            lock.lockInterruptibly();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new CancelledException("cannot " + action + ": interrupted while another change was under way", e);
        }
        try {
            supervisor.requireOpen();
            Files.createDirectories(storage);
            return change.make();
        } catch (RefusedException | IOException | BundleException | IllegalStateException failure) {
            // A framework that is stopping fails in many ways, none of them the jar's fault.
            supervisor.requireOpen();
            throw new RefusedException("cannot " + action + ": " + Supervisor.describe(failure));
        } finally {
            lock.unlock();
        }
    }

    /** Cancels a change that is under way, and drops the candidates. */
    @Override
    public void close() {
        supervisor.close();
        folders.forEach(DeployFolder::close);
        context.removeBundleListener(shutdown);
        try {
            if (lock.tryLock(CLOSING_PATIENCE.toNanos(), TimeUnit.NANOSECONDS)) {
                lock.unlock();
            }
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        }
        staged.forEach(this::dropNow);
    }
}
