package dev.tensite.admin;

import dev.tensite.BadRequestException;
import dev.tensite.Model;
import dev.tensite.TensorType;
import dev.tensite.UnsupportedException;
import java.util.List;
import java.util.Map;
import org.osgi.annotation.versioning.ProviderType;

/**
 * Controls the sites that record the work of a call and replay it, as the CUDA site does with graphs. Recordings belong
 * to a site's generation. A method that names a site throws {@link UnsupportedException} if that site records nothing.
 */
@ProviderType
public interface Reuse {
    /**
     * Runs a model on a site with zeros of each set of input types, so that the site has recorded those calls. The model
     * may have been loaded for any site, {@code auto} included.
     *
     * @throws BadRequestException if the site is sealed
     */
    Report prepare(String site, Model model, List<Map<String, TensorType>> shapes);

    /**
     * Ends a site's preparation. It makes no more recordings, and runs other shapes without one.
     *
     * @throws BadRequestException unless the site is preparing
     */
    Report seal(String site);

    /** A report for each site that can record, by name. */
    List<Report> reports();

    /** The recordings of one generation at one moment. Counts other than {@link #resident} only rise. */
    @ProviderType
    interface Report {
        String site();

        long generation();

        /** One of {@code unconfigured}, {@code preparing}, {@code sealed} and {@code on_demand}. */
        String state();

        /** The most recordings that are kept; 0 while unconfigured. */
        int capacity();

        /** The recordings that are kept now. */
        int resident();

        long captured();

        /** The captured recordings that were made ready to replay. */
        long uploaded();

        /** The recordings that failed, and are not tried again. */
        long rejected();

        /** How often a recording was put off because the same call's other ones filled the capacity. */
        long deferred();

        long replayed();
    }
}
