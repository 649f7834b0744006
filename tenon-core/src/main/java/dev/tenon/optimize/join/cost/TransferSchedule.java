package dev.tenon.optimize.join.cost;

import dev.tenon.expression.Expression;
import dev.tenon.optimize.estimate.ColumnEstimate;
import dev.tenon.optimize.join.graph.JoinTree;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A sequence of predicate transfers, with its cost and its effect on row estimates. Each step materializes one leaf of
 * a join tree, and filters other leaves by its keys. A leaf may be materialized again once more filters have reached
 * it.
 */
public final class TransferSchedule {
    /** Testing a row against one additional filter. */
    private static final double TEST_ROW = 0.4;

    /** Copying one word, in and out again. */
    private static final double MATERIALIZE_WORD = 0.6;

    private static final double ADD_KEY = 1;

    /** The pipeline barrier of one materialization. */
    private static final double BARRIER = 10_000;

    private final List<Channel> channels;
    private final double maxShare;
    private final List<Materialization> materializations = new ArrayList<>();

    /** The most selective first. */
    private final List<Transfer> transfers = new ArrayList<>();

    private long materialized;
    private double cost;

    /**
     * An edge along which the keys of one leaf may filter a column or expression of another. Without {@code reachesScan}, the target
     * must be materialized first.
     */
    public record Channel(
            JoinTree.Leaf source, Expression key, JoinTree.Leaf target, Expression column, boolean reachesScan) {}

    /**
     * A filter that keeps {@code share} of its target's rows, owing to the conditions on the relations {@code origins}.
     */
    public record Transfer(Channel channel, double share, long origins) {}

    public record Materialization(JoinTree.Leaf leaf, List<Transfer> sent) {}

    /** A filter that would pass more than {@code maxShare} is not made. */
    public TransferSchedule(List<Channel> channels, double maxShare) {
        this.channels = channels;
        this.maxShare = maxShare;
    }

    public List<Materialization> materializations() {
        return materializations;
    }

    /** The cost of reading and materializing the leaves, and of building and testing the filters. */
    public double cost() {
        return cost;
    }

    boolean isMaterialized(JoinTree.Leaf leaf) {
        return (materialized & leaf.relations()) != 0;
    }

    public double rows(JoinTree.Leaf leaf) {
        return leaf.estimate().rows() * share(leaf.relations(), 0);
    }

    /**
     * The share of the rows of {@code relations} that pass the filters. A filter that originates in {@code counted} or
     * in those relations is ignored, or it would count twice.
     */
    double share(long relations, long counted) {
        return share(relations, counted, null);
    }

    /**
     * The filters that a leaf could send now, and that are selective enough beyond those that their columns already
     * have.
     */
    public List<Transfer> offers(JoinTree.Leaf leaf) {
        List<Transfer> offers = new ArrayList<>();
        for (Channel channel : channels) {
            if (channel.source().relations() == leaf.relations()
                    && (channel.reachesScan() || isMaterialized(channel.target()))) {
                Transfer offer = through(channel);
                double before = transfers.stream()
                        .filter(sent -> sent.channel().column().equals(channel.column()))
                        .mapToDouble(Transfer::share)
                        .min()
                        .orElse(1);
                if (offer.share() <= maxShare * before) {
                    offers.add(offer);
                }
            }
        }
        return offers;
    }

    /** Appends a step that materializes the leaf, unless it has no filter to send. */
    public void materialize(JoinTree.Leaf leaf) {
        List<Transfer> sent = offers(leaf);
        if (sent.isEmpty()) {
            return;
        }
        double keys = (double) sent.stream()
                .map(transfer -> transfer.channel().key())
                .distinct()
                .count();
        cost += BARRIER + rows(leaf) * (MATERIALIZE_WORD * (leaf.width() + keys) + ADD_KEY * keys);
        cost += isMaterialized(leaf) ? 0 : leaf.subplan().cost() * share(leaf.relations(), 0);
        materialized |= leaf.relations();
        for (Transfer transfer : sent) {
            cost += TEST_ROW * rows(transfer.channel().target());
        }
        materializations.add(new Materialization(leaf, sent));
        transfers.addAll(sent);
        transfers.sort(Comparator.comparingDouble(Transfer::share));
    }

    private Transfer through(Channel channel) {
        JoinTree.Leaf source = channel.source();
        long target = channel.target().relations();
        long origins = source.relations();
        for (Transfer received : transfers) {
            boolean counts =
                    received.channel().target().relations() == source.relations() && (received.origins() & target) == 0;
            origins |= counts ? received.origins() : 0;
        }
        ColumnEstimate filtered = channel.target().estimate().of(channel.column());
        ColumnEstimate keys = source.estimate()
                .of(channel.key())
                .afterRandomFilter(source.estimate().rows(), share(source.relations(), target, channel.key()));
        // A filter that the source received on this same column removed whole values, not random rows.
        double values = transfers.stream()
                .filter(received ->
                        received.channel().column().equals(channel.key()) && (received.origins() & target) == 0)
                .mapToDouble(Transfer::share)
                .min()
                .orElse(1);
        return new Transfer(channel, values * keys.covers(filtered), origins);
    }

    private double share(long relations, long counted, @Nullable Expression ignored) {
        double share = 1;
        long seen = counted | relations;
        for (Transfer transfer : transfers) {
            if ((transfer.channel().target().relations() & relations) != 0
                    && (transfer.origins() & seen) == 0
                    && !transfer.channel().column().equals(ignored)) {
                share *= transfer.share();
                seen |= transfer.origins();
            }
        }
        return share;
    }
}
