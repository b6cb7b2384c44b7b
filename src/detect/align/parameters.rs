//! The aligner's tuned constants. Weights are in nats, and distances in tokens.

/// Constants that decide which stretches reach the fitted networks.
#[derive(Clone, Debug)]
pub struct Parameters {
    /// Anchors allowed for each occurrence of a stem: more finds shuffled text in long documents,
    /// fewer is quicker.
    pub anchors_per_occurrence: f32,
    /// The most that one shared word can weigh: more trusts names, which one topic also shares.
    pub most_surprise: f32,
    /// Added to the length of both texts when a word's local frequency is taken: more forgives
    /// repeats in short texts.
    pub smoothing_tokens: f32,
    /// The share of its rarity that a matching stop word beside an anchor adds.
    pub stop_word_share: f32,
    /// What opening a chain costs.
    pub opening_cost: f32,
    /// What each step in a chain costs.
    pub step_cost: f32,
    /// What each unmatched content word costs: more keeps chains tight, less bridges rewording.
    pub skip_cost: f32,
    /// What leaving the diagonal costs, for each natural-log unit of the shift.
    pub shift_cost: f32,
    /// What a step backwards in the source costs besides: less follows shuffled words.
    pub backward_cost: f32,
    /// The longest step forwards: more bridges rewording, and takes in stray words.
    pub longest_step: f32,
    /// How far a chain's score may fall from its peak before the chain ends.
    pub greatest_drop: f32,
    /// What an unmatched content word costs besides, in a chain that is firm.
    pub firm_skip_cost: f32,
    /// How far a firm chain's score may fall: less parts two copies with honest words between.
    pub firm_drop: f32,
    /// A chain with a firm part of this score is cut down to its firm parts.
    pub firm_chain: f32,
    /// The longest step backwards in the source.
    pub longest_step_back: f32,
    /// The weakest chain that can be joined to another.
    pub weakest_chain: f32,
    /// The weakest chain that others are joined to: less finds more, slowly.
    pub weakest_seed: f32,
    /// Joined chains of this score are always looked at closely.
    pub sure_core: f32,
    /// The log-odds at which weaker ones are followed by meaning: less finds deeper rewrites, slowly.
    pub trail_odds: f32,
    /// The log-odds at which they are then aligned word by word.
    pub linking_odds: f32,
    /// The score at which an alignment by meaning widens its core.
    pub weakest_meaning: f32,
    /// What the rarest shared word scores by meaning, where the closest other word scores 1.
    pub same_word_meaning: f32,
    /// What each word costs an alignment by meaning: about what one topic yields by chance.
    pub meaning_word_cost: f32,
    /// How far an alignment by meaning may fall from its peak before it ends.
    pub meaning_drop: f32,
    /// The weakest chain around which a summary is looked for.
    pub weakest_summary_seed: f32,
    /// The log-odds at which chains are joined: less keeps passages whole, more keeps strays out.
    pub joining_odds: f32,
    /// What a content word that the source lacks costs a summary.
    pub summary_miss_cost: f32,
    /// The weakest run of sentences that is judged as a summary.
    pub weakest_summary: f32,
    /// The log-odds at which a passage is reported: more accuses less, and misses more.
    pub passage_odds: f32,
    /// What a short passage needs besides, since titles and lists of names look much like one.
    pub short_passage_odds: f32,
    /// The log-odds at which a summary is reported.
    pub summary_odds: f32,
    /// The same if an accepted passage is a lesser part of it, so that it accuses nobody new.
    pub corroborated_summary_odds: f32,
}

impl Default for Parameters {
    fn default() -> Self {
        Self {
            anchors_per_occurrence: 5.0,
            most_surprise: 9.0,
            smoothing_tokens: 500.0,
            stop_word_share: 0.5,
            opening_cost: 7.0,
            step_cost: 1.5,
            skip_cost: 0.45,
            shift_cost: 1.2,
            backward_cost: 0.5,
            longest_step: 32.0,
            greatest_drop: 25.0,
            firm_skip_cost: 0.45,
            firm_drop: 8.0,
            firm_chain: 18.0,
            longest_step_back: 24.0,
            weakest_chain: 7.0,
            weakest_seed: 7.0,
            sure_core: 50.0,
            trail_odds: -5.0,
            linking_odds: -4.0,
            weakest_meaning: 3.0,
            same_word_meaning: 1.1,
            meaning_word_cost: 0.125,
            meaning_drop: 1.7,
            weakest_summary_seed: 14.0,
            joining_odds: 0.3,
            summary_miss_cost: 0.9,
            weakest_summary: 20.0,
            passage_odds: -0.5,
            short_passage_odds: 1.5,
            summary_odds: 0.0,
            corroborated_summary_odds: -1.5,
        }
    }
}
