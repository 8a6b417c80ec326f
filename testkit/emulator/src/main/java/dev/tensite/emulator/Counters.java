package dev.tensite.emulator;

/**
 * What the driver has done since it started.
 *
 * @param launches kernels launched one by one, outside captures
 * @param kernels kernels that have run, those of graphs included
 * @param synchronisations waits for the device: each synchronising call, and each query that saw work finish
 * @param allocations of device memory and of pinned memory
 * @param captures those that gave a graph
 */
public record Counters(
        long launches,
        long kernels,
        long graphLaunches,
        long synchronisations,
        long allocations,
        long bytesUploaded,
        long bytesDownloaded,
        long moduleLoads,
        long captures) {

    public Counters minus(Counters earlier) {
        return new Counters(
                launches - earlier.launches,
                kernels - earlier.kernels,
                graphLaunches - earlier.graphLaunches,
                synchronisations - earlier.synchronisations,
                allocations - earlier.allocations,
                bytesUploaded - earlier.bytesUploaded,
                bytesDownloaded - earlier.bytesDownloaded,
                moduleLoads - earlier.moduleLoads,
                captures - earlier.captures);
    }
}
