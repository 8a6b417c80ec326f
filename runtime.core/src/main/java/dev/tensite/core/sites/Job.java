package dev.tensite.core.sites;

import dev.tensite.core.rewrite.HalfPrecision;
import dev.tensite.program.Program;
import dev.tensite.site.PrepareOptions;
import org.jspecify.annotations.Nullable;

/**
 * A traced program with the bounds that it runs under. Generations key their executables by its identity, and close
 * them when the last hold on it is released.
 */
public final class Job {
    private final Program program;
    private final PrepareOptions options;
    private final Holds holds;
    private final SiteRegistry registry;
    private final Owner owner;
    private volatile @Nullable Job halved;

    /** Creates a job whose weights, if it has any, its creator keeps alive. */
    public Job(Program program, PrepareOptions options, SiteRegistry registry) {
        this(program, options, registry, new Owner(() -> {}));
    }

    /** Creates a job of a model that the caller holds. The model's weights live for as long as the job is held. */
    public Job(Program program, PrepareOptions options, SiteRegistry registry, Owner owner) {
        this.program = program;
        this.options = options;
        this.registry = registry;
        this.owner = owner;
        this.holds = new Holds(this::free);
        owner.holds().acquire();
    }

    private void free() {
        registry.forget(this);
        Job variant = halved;
        if (variant != null) {
            variant.holds().release();
        }
        owner.holds().release();
    }

    /** This job in reduced precision, which lives as long as this one. The caller holds this job. */
    public synchronized Job halved() {
        Job variant = halved;
        if (variant == null) {
            variant = new Job(HalfPrecision.of(program), options, registry, owner);
            halved = variant;
        }
        return variant;
    }

    public Owner owner() {
        return owner;
    }

    /** The program as traced, before any site's rewrites. */
    public Program program() {
        return program;
    }

    public PrepareOptions options() {
        return options;
    }

    public Holds holds() {
        return holds;
    }
}
