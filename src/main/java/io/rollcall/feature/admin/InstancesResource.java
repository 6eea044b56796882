package io.rollcall.feature.admin;

import io.rollcall.engine.fleet.Exactness;
import io.rollcall.engine.fleet.Member;
import io.rollcall.engine.fleet.Roster;
import io.rollcall.engine.ingest.IngestCounters;
import io.rollcall.engine.journal.Instance;
import io.rollcall.platform.http.WorksDuringUpgrade;
import io.rollcall.platform.http.auth.Role;
import jakarta.annotation.security.RolesAllowed;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import java.time.Instant;
import java.util.List;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.tags.Tag;
import org.jboss.resteasy.reactive.RestPath;

@Path("/v1/instances")
@Tag(name = "Instances")
@WorksDuringUpgrade
public final class InstancesResource {
    /**
     * An instance as it last reported itself.
     *
     * @param self whether it is the one that answers
     * @param reporting whether it had reported within seconds when the roster was last read
     * @param backlog the events that it held and Redis lacked
     */
    public record Listed(
            String id,
            String host,
            boolean self,
            boolean reporting,
            Instant reportedAt,
            boolean drained,
            long backlog) {}

    public record Instances(List<Listed> instances, boolean exact) {}

    private final Roster roster;
    private final Instance self;
    private final Exactness exactness;
    private final IngestCounters counters;

    InstancesResource(Roster roster, Instance self, Exactness exactness, IngestCounters counters) {
        this.roster = roster;
        this.self = self;
        this.exactness = exactness;
        this.counters = counters;
    }

    @GET
    @RolesAllowed(Role.READ)
    @Operation(summary = "The instances and their backlogs")
    public Instances list() {
        Roster.View view = roster.view();
        return new Instances(
                view.members().stream().map(member -> listed(view, member)).toList(), exactness.exact());
    }

    @DELETE
    @Path("{id}")
    @RolesAllowed(Role.ADMIN)
    @Operation(summary = "Strike off an instance that is gone for good, giving up on its backlog")
    public void strikeOff(@RestPath String id) {
        roster.strikeOff(id);
    }

    private Listed listed(Roster.View view, Member member) {
        boolean own = member.id().equals(self.id());
        return new Listed(
                member.id(),
                member.host(),
                own,
                view.heardFrom(member),
                Instant.ofEpochMilli(member.reportedAt()),
                own ? exactness.outage().isEmpty() : member.drained(),
                own ? counters.pending() : member.backlog());
    }
}
