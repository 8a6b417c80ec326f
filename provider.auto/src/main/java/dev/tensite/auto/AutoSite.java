package dev.tensite.auto;

import dev.tensite.SiteUnavailableException;
import dev.tensite.Tensor;
import dev.tensite.admin.Routing;
import dev.tensite.auto.policy.Patience;
import dev.tensite.auto.policy.Rules;
import dev.tensite.auto.profile.Profiles;
import dev.tensite.auto.route.Background;
import dev.tensite.auto.route.Chooser;
import dev.tensite.auto.route.Clocks;
import dev.tensite.auto.route.Cpu;
import dev.tensite.auto.route.Engine;
import dev.tensite.core.settings.Configurable;
import dev.tensite.core.settings.Setting;
import dev.tensite.core.sites.Call;
import dev.tensite.core.sites.Dispatches;
import dev.tensite.core.sites.Generation;
import dev.tensite.core.sites.Holds;
import dev.tensite.core.sites.Job;
import dev.tensite.core.sites.Owner;
import dev.tensite.core.sites.ProfileFolder;
import dev.tensite.core.sites.Router;
import dev.tensite.core.sites.SiteRegistry;
import dev.tensite.program.Constant;
import dev.tensite.program.Program;
import dev.tensite.program.Scope;
import dev.tensite.site.CallContext;
import dev.tensite.site.DeviceIdentity;
import dev.tensite.site.Evidence;
import dev.tensite.site.Executable;
import dev.tensite.site.PrepareOptions;
import dev.tensite.site.SiteCard;
import dev.tensite.site.SiteException;
import dev.tensite.site.TensorExecutor;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The site that sends each program to another one. Models reach it as a {@link Router}; anyone else through the site
 * contract.
 */
public final class AutoSite implements TensorExecutor, Configurable, AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(AutoSite.class);
    private static final SiteCard CARD = SiteCard.builder(
                    SiteRegistry.AUTO, "1", DeviceIdentity.of("The fastest site", "by measurement", "routing"))
            .onHost()
            .build();

    /** Longer than any trial run may take. */
    private static final Duration TRIAL_PATIENCE = Duration.ofSeconds(90);

    /** Messages quote names from models and files, which must not forge a line or steer a terminal. */
    private static final Pattern ACTIVE = Pattern.compile("[\\p{Cc}\\p{Cf}\\p{Zl}\\p{Zp}]+");

    private final SiteRegistry registry;
    private final Profiles profiles;
    private final Chooser chooser;
    private final Cpu cpu;
    private final Background background = new Background();
    private final Engine engine;
    private final Routing routing;

    /** For each scope that came through the contract, what stands for it in verification marks. */
    private final Map<Scope, Object> tokens = new ConcurrentHashMap<>();

    public AutoSite(SiteRegistry registry) {
        this(registry, Clocks.system(), LOG::warn);
    }

    AutoSite(SiteRegistry registry, Clocks clocks, Consumer<String> log) {
        Consumer<String> warnings = line -> log.accept(ACTIVE.matcher(line).replaceAll(" "));
        this.registry = registry;
        this.profiles = new Profiles(warnings);
        this.chooser = new Chooser(registry, profiles, clocks);
        this.cpu = new Cpu(registry, clocks);
        this.engine = new Engine(registry, chooser, cpu, background, clocks, warnings);
        this.routing =
                new RoutingService(registry, chooser, background, new Survey(registry, chooser, cpu, profiles, clocks));
    }

    public Routing routing() {
        return routing;
    }

    ProfileFolder profileFolder() {
        return profiles;
    }

    @Override
    public SiteCard card() {
        return CARD;
    }

    @Override
    public <T> Optional<T> capability(Class<T> type) {
        return Optional.of(engine).filter(type::isInstance).map(type::cast);
    }

    @Override
    public List<Setting<?>> settings() {
        return Rules.SETTINGS;
    }

    @Override
    public void configure(Map<String, String> values) {
        Rules rules = Rules.of(values);
        profiles.moveTo(rules.profileDir());
        chooser.follow(rules);
    }

    @Override
    public Executable prepare(Program program, PrepareOptions options) {
        Set<Object> model = program.values().stream()
                .flatMap(value -> value.constant().flatMap(Constant::scope).stream())
                .map(scope -> tokens.computeIfAbsent(scope, _ -> new Object()))
                .collect(Collectors.toSet());
        Job job = new Job(program, options, registry, new Owner(() -> {}, model), "a program", SiteRegistry.AUTO);
        return new Executable() {
            @Override
            public List<Tensor> run(List<Tensor> inputs, CallContext context) {
                // A candidate that is being checked must not touch what the serving auto site has learnt.
                return isServing()
                        ? engine.route(job, inputs, Call.within(context))
                        : cpu.runUnrecorded(job, inputs, context);
            }

            @Override
            public void close() {
                job.holds().release();
            }
        };
    }

    private boolean isServing() {
        Generation serving = registry.tryLease(SiteRegistry.AUTO);
        if (serving == null) {
            return false;
        }
        serving.release();
        return equals(serving.executor());
    }

    /** Waits for trial runs, flushes every other site into the ledger, and sums up what this one had executed. */
    @Override
    public Evidence flush() {
        if (!isServing()) {
            return Evidence.none();
        }
        awaitTrials();
        for (Generation site : registry.serving()) {
            if (!site.name().equals(SiteRegistry.AUTO) && site.health().isReady() && site.lease()) {
                try {
                    flush(site);
                } finally {
                    site.release();
                }
            }
        }
        return registry.dispatches().ledger().settle();
    }

    /** Every result that a caller has is already on the host, so a site that fails here loses nothing. */
    private void flush(Generation site) {
        Dispatches dispatches = registry.dispatches();
        Runnable flushing =
                () -> dispatches.ledger().flushed(site.name(), site.executor().flush());
        try {
            site.lanes()
                    .run(
                            new Holds(() -> {}),
                            flushing,
                            CallContext.unobserved(),
                            dispatches.deviceDeadlineNanos(),
                            Patience.ENDLESS);
        } catch (SiteException | SiteUnavailableException e) {
            LOG.warn("Site {} could not be flushed", site.name(), e);
        }
    }

    /** Passes the release on to the sites that may have got the scope's weights through this one. */
    @Override
    public void release(Scope scope) {
        if (tokens.remove(scope) != null) {
            awaitTrials();
            registry.release(scope);
        }
    }

    private void awaitTrials() {
        try {
            background.await(TRIAL_PATIENCE);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    @Override
    public void close() {
        background.close();
    }
}
