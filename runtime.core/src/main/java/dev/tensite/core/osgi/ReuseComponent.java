package dev.tensite.core.osgi;

import dev.tensite.BadRequestException;
import dev.tensite.Model;
import dev.tensite.Tensor;
import dev.tensite.TensorType;
import dev.tensite.UnsupportedException;
import dev.tensite.admin.Reuse;
import dev.tensite.core.model.ObservableModel;
import dev.tensite.core.reuse.Recordings;
import dev.tensite.core.reuse.Replaying;
import dev.tensite.core.sites.Call;
import dev.tensite.core.sites.Dispatcher;
import dev.tensite.core.sites.Generation;
import dev.tensite.core.sites.Router;
import dev.tensite.core.sites.SiteRegistry;
import dev.tensite.site.CallContext;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Reference;

/** Offers operators the recordings of the sites that keep some. */
@Component(service = Reuse.class)
public final class ReuseComponent implements Reuse {
    private record Counts(
            String site,
            long generation,
            String state,
            int capacity,
            int resident,
            long captured,
            long uploaded,
            long rejected,
            long deferred,
            long replayed)
            implements Reuse.Report {}

    private final SiteRegistry registry;

    @Activate
    public ReuseComponent(@Reference SiteRegistry registry) {
        this.registry = registry;
    }

    @Override
    public Reuse.Report prepare(String site, Model model, List<Map<String, TensorType>> shapes) {
        if (!(model instanceof ObservableModel observable)) {
            throw new BadRequestException("model \"" + model.name() + "\" was not loaded by this runtime");
        }
        Dispatcher dispatcher = new Dispatcher(registry, site);
        Router router = (job, inputs, call) -> dispatcher.run(job, inputs, Call.within(call));
        return change(site, replaying -> {
            if (replaying.recordings().state() == Recordings.State.SEALED) {
                throw new BadRequestException("site \"" + site + "\" is sealed; recompile it to prepare more shapes");
            }
            for (Map<String, TensorType> types : shapes) {
                Map<String, Tensor> zeros = types.entrySet().stream()
                        .collect(Collectors.toMap(Map.Entry::getKey, input -> Tensor.zeros(input.getValue())));
                // A site that records on demand does so in the second call.
                observable.runThrough(zeros, router);
                observable.runThrough(zeros, router);
            }
        });
    }

    @Override
    public Reuse.Report seal(String site) {
        return change(site, Replaying::seal);
    }

    private Reuse.Report change(String site, Consumer<Replaying> change) {
        Generation generation = registry.lease(site, CallContext.unobserved());
        try {
            generation.requireReady();
            Replaying replaying = generation
                    .executor()
                    .capability(Replaying.class)
                    .orElseThrow(() -> new UnsupportedException(
                            "site \"" + site + "\" makes no recordings; name one that does, such as cuda"));
            change.accept(replaying);
            return report(generation, replaying);
        } finally {
            generation.release();
        }
    }

    @Override
    public List<Reuse.Report> reports() {
        return registry.serving().stream()
                .flatMap(site ->
                        site.executor().capability(Replaying.class).stream().map(replaying -> report(site, replaying)))
                .toList();
    }

    private static Reuse.Report report(Generation site, Replaying replaying) {
        Recordings.Tally tally = replaying.recordings();
        return new Counts(
                site.name(),
                site.number(),
                tally.state().name().toLowerCase(Locale.ROOT),
                tally.capacity(),
                tally.resident(),
                tally.captured(),
                tally.uploaded(),
                tally.rejected(),
                tally.deferred(),
                tally.replayed());
    }
}
