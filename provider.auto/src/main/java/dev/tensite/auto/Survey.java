package dev.tensite.auto;

import dev.tensite.BadRequestException;
import dev.tensite.Model;
import dev.tensite.Tensor;
import dev.tensite.admin.Explanation;
import dev.tensite.admin.ProfileOptions;
import dev.tensite.admin.SiteProfile;
import dev.tensite.auto.profile.Profile;
import dev.tensite.auto.profile.Profiler;
import dev.tensite.auto.profile.Profiles;
import dev.tensite.auto.route.Chooser;
import dev.tensite.auto.route.Clocks;
import dev.tensite.auto.route.Cpu;
import dev.tensite.core.evidence.StructureKey;
import dev.tensite.core.model.ObservableModel;
import dev.tensite.core.sites.Generation;
import dev.tensite.core.sites.Job;
import dev.tensite.core.sites.SiteRegistry;
import dev.tensite.site.SiteException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.DoubleConsumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Explains and profiles: the two things that look at a model's programs without routing them. */
final class Survey {
    private record Stored(String site, boolean isPhysical, Path file, List<SiteProfile.Sample> samples)
            implements SiteProfile {}

    private record Timed(String kind, long size, Duration time, int runs) implements SiteProfile.Sample {}

    private final SiteRegistry registry;
    private final Chooser chooser;
    private final Cpu cpu;
    private final Profiles profiles;
    private final Clocks clocks;

    Survey(SiteRegistry registry, Chooser chooser, Cpu cpu, Profiles profiles, Clocks clocks) {
        this.registry = registry;
        this.chooser = chooser;
        this.cpu = cpu;
        this.profiles = profiles;
        this.clocks = clocks;
    }

    Generation named(String site) {
        List<Generation> sites = registry.serving();
        return sites.stream()
                .filter(generation -> generation.name().equals(site))
                .findAny()
                .orElseThrow(() -> new BadRequestException("there is no site \"" + site + "\"; the sites are "
                        + sites.stream().map(Generation::name).collect(Collectors.joining(", "))));
    }

    List<Explanation> explain(Model model, Map<String, Tensor> inputs) {
        profiles.reread();
        chooser.reconsider();
        Map<StructureKey, Explanation> explanations = new LinkedHashMap<>();
        visit(
                model,
                inputs,
                (job, _) -> explanations.computeIfAbsent(
                        StructureKey.of(job.program()), _ -> chooser.explain(job.program())));
        return List.copyOf(explanations.values());
    }

    /** Runs a call on the CPU, and shows each of its programs to a visitor once it has proved to be a good request. */
    private void visit(Model model, Map<String, Tensor> inputs, BiConsumer<Job, List<Tensor>> visitor) {
        if (!(model instanceof ObservableModel observable)) {
            throw new BadRequestException("model \"" + model.name() + "\" was not loaded by this runtime");
        }
        observable.runThrough(inputs, (job, tensors, call) -> {
            List<Tensor> outputs = cpu.runUnrecorded(job, tensors, call);
            visitor.accept(job, tensors);
            return outputs;
        });
    }

    List<SiteProfile> profile(ProfileOptions options) {
        List<Generation> sites = options.site()
                .filter(name -> !name.equals(SiteRegistry.AUTO))
                .map(name -> List.of(named(name)))
                .orElseGet(() -> registry.serving().stream()
                        .filter(site -> !site.name().equals(SiteRegistry.AUTO)
                                && site.health().isReady())
                        .toList());
        // Inputs that do not fit should fail before any time is spent.
        options.model().ifPresent(model -> visit(model, options.inputs(), (_, _) -> {}));
        List<SiteProfile> stored = new ArrayList<>();
        List<String> failures = new ArrayList<>();
        for (int i = 0; i < sites.size(); i++) {
            int done = i;
            DoubleConsumer progress = share -> options.progress().accept((done + share) / sites.size());
            try {
                stored.add(profile(sites.get(i), options, progress));
            } catch (SiteException e) {
                failures.add("site \"" + sites.get(i).name() + "\" got no profile: " + e.getMessage());
            }
            progress.accept(1);
        }
        if (!failures.isEmpty()) {
            stored.forEach(profile -> failures.add(profile.site() + "'s is stored in " + profile.file()));
            throw new SiteException(String.join("; ", failures));
        }
        return List.copyOf(stored);
    }

    private SiteProfile profile(Generation site, ProfileOptions options, DoubleConsumer progress) {
        if (!site.lease()) {
            throw new SiteException("it was replaced meanwhile");
        }
        try {
            site.requireReady();
            Profiler profiler = new Profiler(registry, site, options.timePerSite(), clocks.nanos(), clocks.wall());
            double forSamples = options.model().isPresent() ? 0.7 : 1;
            profiler.sample(share -> progress.accept(share * forSamples));
            options.model().ifPresent(model -> visit(model, options.inputs(), profiler.programTimer()));
            Profile profile = profiler.finish(profiles.of(site.name()));
            Path file = profiles.add(profile);
            chooser.reconsider();
            return new Stored(site.name(), profile.provenance().physical(), file, samplesOf(profile, profiler));
        } finally {
            site.release();
        }
    }

    private static List<SiteProfile.Sample> samplesOf(Profile profile, Profiler profiler) {
        return Stream.<SiteProfile.Sample>concat(
                        profile.samples().stream()
                                .sorted(Comparator.comparing(Profile.Sample::kind))
                                .map(sample -> new Timed(
                                        sample.kind().key(),
                                        sample.size(),
                                        Duration.ofNanos(sample.nanos()),
                                        sample.runs())),
                        profiler.programs().stream()
                                .map(program -> new Timed(
                                        "program", program.work(), Duration.ofNanos(program.nanos()), program.runs())))
                .toList();
    }
}
