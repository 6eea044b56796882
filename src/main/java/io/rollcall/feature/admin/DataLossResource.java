package io.rollcall.feature.admin;

import io.rollcall.engine.fleet.DataLoss;
import io.rollcall.platform.http.WorksDuringUpgrade;
import io.rollcall.platform.http.auth.Role;
import jakarta.annotation.security.RolesAllowed;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.Path;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.tags.Tag;

@Path("/v1/data-loss")
@Tag(name = "Instances")
@WorksDuringUpgrade
public final class DataLossResource {
    private final DataLoss loss;

    DataLossResource(DataLoss loss) {
        this.loss = loss;
    }

    @DELETE
    @RolesAllowed(Role.ADMIN)
    @Operation(summary = "Clear the alarm for lost data, so that counts say that they are exact again")
    public void clear() {
        loss.clear();
    }
}
