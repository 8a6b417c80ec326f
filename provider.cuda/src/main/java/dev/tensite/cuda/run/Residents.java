package dev.tensite.cuda.run;

import dev.tensite.cuda.driver.Context;
import dev.tensite.cuda.driver.DeviceBlock;
import dev.tensite.cuda.driver.LoadedKernel;
import dev.tensite.cuda.memory.DeviceMemory;
import dev.tensite.cuda.memory.Store;
import dev.tensite.cuda.plan.Kernel;
import dev.tensite.cuda.plan.Launch;
import dev.tensite.cuda.plan.Plan;
import dev.tensite.cuda.plan.Weight;
import dev.tensite.program.Scope;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The kernels and weights that are on the device, each once, whatever the plans and shapes that use them. */
final class Residents {
    private final Context context;
    private final DeviceMemory memory;
    private final Store<Kernel, LoadedKernel> kernels;
    private final Store<Weight, DeviceBlock> weights;

    Residents(Context context, DeviceMemory memory, int maxKernels) {
        this.context = context;
        this.memory = memory;
        this.kernels = new Store<>(maxKernels, _ -> true, LoadedKernel::close);
        // Weights are bounded in bytes, by the memory's limit.
        this.weights = new Store<>(Integer.MAX_VALUE, weight -> weight.scope().isPresent(), memory::free);
    }

    Store<Kernel, LoadedKernel>.Claim claim(Kernel kernel) {
        return kernels.claim(kernel, _ -> LoadedKernel.load(context, kernel.name(), kernel.ptx()));
    }

    /** Claims each kernel of a plan, and those that the same model would launch for other extents. */
    List<Store<Kernel, LoadedKernel>.Claim> claimAll(Plan plan) {
        List<Store<Kernel, LoadedKernel>.Claim> claims = new ArrayList<>();
        try {
            Stream.concat(plan.launches().stream().map(Launch::kernel), plan.spares().stream())
                    .distinct()
                    .forEach(kernel -> claims.add(claim(kernel)));
            return claims;
        } catch (RuntimeException | Error e) {
            claims.forEach(Store.Claim::close);
            throw e;
        }
    }

    Store<Weight, DeviceBlock>.Claim claim(Weight weight, Lane lane, Traffic traffic) {
        return weights.claim(weight, _ -> upload(weight, lane, traffic));
    }

    private DeviceBlock upload(Weight weight, Lane lane, Traffic traffic) {
        DeviceBlock block = memory.allocate(weight.byteSize());
        try {
            lane.upload(List.of(new Lane.Piece(weight.bytes(), 0)), block, traffic);
            // Calls on other streams may use it from now on.
            lane.settle(traffic);
            return block;
        } catch (RuntimeException | Error e) {
            lane.settleAfter(e, traffic);
            memory.free(block);
            throw e;
        }
    }

    boolean hasTooManyKernels() {
        return kernels.isOverfull();
    }

    void forgetKernels() {
        kernels.forget(_ -> true);
    }

    void forgetWeights(Scope scope) {
        weights.forget(weight -> weight.scope().equals(Optional.of(scope)));
    }

    /** Frees the weights that no binding has, and returns how many bytes that was. */
    long freeUnusedWeights() {
        return weights.freeUnused().stream().mapToLong(DeviceBlock::bytes).sum();
    }
}
