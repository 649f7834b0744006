package dev.tenon.optimize.join.cost;

import dev.tenon.expression.Column;
import dev.tenon.optimize.estimate.ColumnEstimate;
import dev.tenon.optimize.join.graph.JoinTree;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What follows from holding some leaves of a join tree one after another, each of which filters the others by its keys.
 * A leaf may be held again once more filters have reached it.
 */
public final class TransferSchedule {
    /** Testing a row against a filter that it would not otherwise meet. */
    private static final double TEST_ROW = 0.4;

    /** Copying one word, in and out again. */
    private static final double HOLD_WORD = 0.6;

    private static final double ADD_KEY = 1;

    /** All threads wait for the last to finish, and then start again. */
    private static final double BARRIER = 10_000;

    private final List<Channel> channels;
    private final double maxShare;
    private final List<Hold> holds = new ArrayList<>();

    /** The strongest first. */
    private final List<Transfer> transfers = new ArrayList<>();

    private long held;
    private double cost;

    /** The keys of one leaf may filter a column of another. With {@code reachesScan}, even if that is not held. */
    public record Channel(JoinTree.Leaf source, Column key, JoinTree.Leaf target, Column column, boolean reachesScan) {}

    /** @param origins the relations whose conditions make the filter as strong as it is */
    public record Transfer(Channel channel, double share, long origins) {}

    public record Hold(JoinTree.Leaf leaf, List<Transfer> sent) {}

    /** A filter that would pass more than {@code maxShare} is not made. */
    public TransferSchedule(List<Channel> channels, double maxShare) {
        this.channels = channels;
        this.maxShare = maxShare;
    }

    public List<Hold> holds() {
        return holds;
    }

    /** That of reading and holding the held leaves, and of the filters. */
    public double cost() {
        return cost;
    }

    boolean isHeld(JoinTree.Leaf leaf) {
        return (held & leaf.relations()) != 0;
    }

    public double rows(JoinTree.Leaf leaf) {
        return leaf.estimate().rows() * share(leaf.relations(), 0);
    }

    /** What the filters leave of a tree. One that owes something to {@code counted}, or to the tree itself, would count twice. */
    double share(long relations, long counted) {
        return share(relations, counted, null);
    }

    /** The filters that a leaf would send now, and that say more than it has said before. */
    public List<Transfer> offers(JoinTree.Leaf leaf) {
        List<Transfer> offers = new ArrayList<>();
        for (Channel channel : channels) {
            if (channel.source().relations() == leaf.relations()
                    && (channel.reachesScan() || isHeld(channel.target()))) {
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

    /** Does nothing if the leaf has no filter to send. */
    public void hold(JoinTree.Leaf leaf) {
        List<Transfer> sent = offers(leaf);
        if (sent.isEmpty()) {
            return;
        }
        double keys = (double) sent.stream()
                .map(transfer -> transfer.channel().key())
                .distinct()
                .count();
        cost += BARRIER + rows(leaf) * (HOLD_WORD * (leaf.width() + keys) + ADD_KEY * keys);
        cost += isHeld(leaf) ? 0 : leaf.subplan().cost() * share(leaf.relations(), 0);
        held |= leaf.relations();
        for (Transfer transfer : sent) {
            cost += TEST_ROW * rows(transfer.channel().target());
        }
        holds.add(new Hold(leaf, sent));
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
                .thinned(source.estimate().rows(), share(source.relations(), target, channel.key()));
        // A filter that the source received on this very column took whole values away, not random rows.
        double values = transfers.stream()
                .filter(received ->
                        received.channel().column().equals(channel.key()) && (received.origins() & target) == 0)
                .mapToDouble(Transfer::share)
                .min()
                .orElse(1);
        return new Transfer(channel, values * keys.covers(filtered), origins);
    }

    private double share(long relations, long counted, @Nullable Column ignored) {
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
