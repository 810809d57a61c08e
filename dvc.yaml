# Generated from params.yaml by `genderlens run` and `genderlens fetch`. Edit params.yaml, not this file.
stages:
  check:
    desc: Check the settings, and fingerprint the code of each stage so that DVC sees it change
    cmd: genderlens stage check
    always_changed: true
    outs:
      - artifacts/check:
          persist: true
          cache: false
  fetch-un-debates:
    desc: Get and verify a public dataset
    cmd: genderlens stage fetch-un-debates
    deps:
      - artifacts/check/fetch-un-debates.json
    outs:
      - artifacts/fetch-un-debates/files
      - artifacts/fetch-un-debates/record.json
    metrics:
      - artifacts/fetch-un-debates/metrics.json
  fetch-garg-occupations:
    desc: Get and verify a public dataset
    cmd: genderlens stage fetch-garg-occupations
    deps:
      - artifacts/check/fetch-garg-occupations.json
    outs:
      - artifacts/fetch-garg-occupations/files
      - artifacts/fetch-garg-occupations/record.json
    metrics:
      - artifacts/fetch-garg-occupations/metrics.json
  fetch-weat:
    desc: Get and verify a public dataset
    cmd: genderlens stage fetch-weat
    deps:
      - artifacts/check/fetch-weat.json
    outs:
      - artifacts/fetch-weat/files
      - artifacts/fetch-weat/record.json
    metrics:
      - artifacts/fetch-weat/metrics.json
  index-un-debates:
    desc: Read the corpus into words, sentences and documents
    cmd: genderlens stage index-un-debates
    deps:
      - artifacts/check/index-un-debates.json
      - artifacts/fetch-un-debates/files
      - data/pairs.tsv
      - artifacts/fetch-garg-occupations/files
      - artifacts/fetch-weat/files
    params:
      - bias.counts.first_year
      - bias.counts.last_year
      - bias.counts.date_column
      - bias.counts.text_column
      - bias.counts.date_format
      - bias.counts.language
    outs:
      - artifacts/index-un-debates/index
      - artifacts/index-un-debates/record.json
    metrics:
      - artifacts/index-un-debates/metrics.json
  count-un-debates:
    desc: Choose the vocabulary and count co-occurrences per period
    cmd: genderlens stage count-un-debates
    deps:
      - artifacts/check/count-un-debates.json
      - artifacts/fetch-un-debates/files
      - artifacts/index-un-debates/index
      - data/pairs.tsv
      - artifacts/fetch-garg-occupations/files
      - artifacts/fetch-weat/files
    params:
      - bias.counts
      - bias.words
      - bias.occupations
      - bias.associations
    outs:
      - artifacts/count-un-debates/counts.npz
      - artifacts/count-un-debates/details.json
      - artifacts/count-un-debates/curve.csv
      - artifacts/count-un-debates/record.json
    metrics:
      - artifacts/count-un-debates/metrics.json
  smooth-un-debates:
    desc: Fit the dynamic word embeddings
    cmd: genderlens stage smooth-un-debates
    deps:
      - artifacts/check/smooth-un-debates.json
      - artifacts/count-un-debates/counts.npz
    params:
      - bias.smoothing.method
      - bias.smoothing.dimensions
      - bias.smoothing.diffusion
      - bias.smoothing.prior_variance
      - bias.smoothing.negative_ratio
      - bias.smoothing.warm_up_steps
      - bias.smoothing.steps
      - bias.smoothing.tolerance
      - bias.smoothing.learning_rate
      - bias.smoothing.symmetry_breaking
      - bias.smoothing.negative_samples
      - bias.smoothing.device
      - bias.smoothing.seed
    outs:
      - artifacts/smooth-un-debates/model.npz
      - artifacts/smooth-un-debates/curve.csv
      - artifacts/smooth-un-debates/record.json
    metrics:
      - artifacts/smooth-un-debates/metrics.json
  baselines-un-debates:
    desc: Compare methods of fitting by their likelihood on held-out periods
    cmd: genderlens stage baselines-un-debates
    deps:
      - artifacts/check/baselines-un-debates.json
      - artifacts/count-un-debates/counts.npz
    params:
      - bias.baselines
      - bias.smoothing.dimensions
      - bias.smoothing.diffusion
      - bias.smoothing.prior_variance
      - bias.smoothing.negative_ratio
      - bias.smoothing.warm_up_steps
      - bias.smoothing.steps
      - bias.smoothing.tolerance
      - bias.smoothing.learning_rate
      - bias.smoothing.symmetry_breaking
      - bias.smoothing.negative_samples
      - bias.smoothing.device
      - bias.smoothing.seed
    outs:
      - artifacts/baselines-un-debates/details.json
      - artifacts/baselines-un-debates/record.json
    metrics:
      - artifacts/baselines-un-debates/metrics.json
  fetch-glasgow-norms:
    desc: Get and verify a public dataset
    cmd: genderlens stage fetch-glasgow-norms
    deps:
      - artifacts/check/fetch-glasgow-norms.json
    outs:
      - artifacts/fetch-glasgow-norms/files
      - artifacts/fetch-glasgow-norms/record.json
    metrics:
      - artifacts/fetch-glasgow-norms/metrics.json
  bias-un-debates:
    desc: Judge the gender direction, follow the words along it, test their change, and compare the groups
    cmd: genderlens stage bias-un-debates
    deps:
      - artifacts/check/bias-un-debates.json
      - artifacts/index-un-debates/index
      - artifacts/count-un-debates/counts.npz
      - artifacts/smooth-un-debates/model.npz
      - artifacts/baselines-un-debates/details.json
      - artifacts/fetch-glasgow-norms/files
      - data/pairs.tsv
      - artifacts/fetch-garg-occupations/files
      - artifacts/fetch-weat/files
    params:
      - bias.words
      - bias.occupations
      - bias.associations
      - bias.categories
      - bias.ratings
      - bias.trajectories
      - bias.change
      - bias.nulls
      - bias.groups
    outs:
      - artifacts/bias-un-debates/details.json
      - artifacts/bias-un-debates/atlas.npz
      - artifacts/bias-un-debates/curve.csv
      - artifacts/bias-un-debates/record.json
    metrics:
      - artifacts/bias-un-debates/metrics.json
  fetch-eltec-en:
    desc: Get and verify a public dataset
    cmd: genderlens stage fetch-eltec-en
    deps:
      - artifacts/check/fetch-eltec-en.json
    outs:
      - artifacts/fetch-eltec-en/files
      - artifacts/fetch-eltec-en/record.json
    metrics:
      - artifacts/fetch-eltec-en/metrics.json
  index-eltec-en:
    desc: Read the corpus into words, sentences and documents
    cmd: genderlens stage index-eltec-en
    deps:
      - artifacts/check/index-eltec-en.json
      - artifacts/fetch-eltec-en/files
      - data/pairs.tsv
      - artifacts/fetch-garg-occupations/files
      - artifacts/fetch-weat/files
    params:
      - bias.others.eltec-en.counts.first_year
      - bias.others.eltec-en.counts.last_year
    outs:
      - artifacts/index-eltec-en/index
      - artifacts/index-eltec-en/record.json
    metrics:
      - artifacts/index-eltec-en/metrics.json
  count-eltec-en:
    desc: Choose the vocabulary and count co-occurrences per period
    cmd: genderlens stage count-eltec-en
    deps:
      - artifacts/check/count-eltec-en.json
      - artifacts/fetch-eltec-en/files
      - artifacts/index-eltec-en/index
      - data/pairs.tsv
      - artifacts/fetch-garg-occupations/files
      - artifacts/fetch-weat/files
    params:
      - bias.others.eltec-en.counts.first_year
      - bias.others.eltec-en.counts.last_year
      - bias.others.eltec-en.counts.period_years
      - bias.others.eltec-en.counts.vocabulary
      - bias.counts.window
      - bias.counts.keep_agreement
      - bias.words
      - bias.occupations
      - bias.associations
    outs:
      - artifacts/count-eltec-en/counts.npz
      - artifacts/count-eltec-en/details.json
      - artifacts/count-eltec-en/curve.csv
      - artifacts/count-eltec-en/record.json
    metrics:
      - artifacts/count-eltec-en/metrics.json
  smooth-eltec-en:
    desc: Fit the dynamic word embeddings
    cmd: genderlens stage smooth-eltec-en
    deps:
      - artifacts/check/smooth-eltec-en.json
      - artifacts/count-eltec-en/counts.npz
    params:
      - bias.smoothing.method
      - bias.others.eltec-en.smoothing.dimensions
      - bias.smoothing.diffusion
      - bias.smoothing.prior_variance
      - bias.smoothing.negative_ratio
      - bias.smoothing.warm_up_steps
      - bias.smoothing.steps
      - bias.smoothing.tolerance
      - bias.smoothing.learning_rate
      - bias.smoothing.symmetry_breaking
      - bias.smoothing.negative_samples
      - bias.smoothing.device
      - bias.smoothing.seed
    outs:
      - artifacts/smooth-eltec-en/model.npz
      - artifacts/smooth-eltec-en/curve.csv
      - artifacts/smooth-eltec-en/record.json
    metrics:
      - artifacts/smooth-eltec-en/metrics.json
  bias-eltec-en:
    desc: Judge the gender direction, follow the words along it, test their change, and compare the groups
    cmd: genderlens stage bias-eltec-en
    deps:
      - artifacts/check/bias-eltec-en.json
      - artifacts/index-eltec-en/index
      - artifacts/count-eltec-en/counts.npz
      - artifacts/smooth-eltec-en/model.npz
      - artifacts/fetch-glasgow-norms/files
      - data/pairs.tsv
      - artifacts/fetch-garg-occupations/files
      - artifacts/fetch-weat/files
    params:
      - bias.words
      - bias.occupations
      - bias.associations
      - bias.others.eltec-en.categories
      - bias.ratings
      - bias.trajectories.min_pair_count
      - bias.trajectories.min_ranked_count
      - bias.trajectories.min_listed_count
      - bias.trajectories.neighbours
      - bias.others.eltec-en.trajectories.neighbour_years
      - bias.trajectories.top
      - bias.trajectories.pairs
      - bias.trajectories.direction
      - bias.trajectories.band_level
      - bias.trajectories.band_scale
      - bias.trajectories.draws
      - bias.trajectories.seed
      - bias.others.eltec-en.change.unit
      - bias.change.level
      - bias.change.quotes
      - bias.change.robustness
      - bias.nulls
      - bias.others.eltec-en.groups.by
      - bias.groups.hold_time
      - bias.others.eltec-en.groups.discover
      - bias.groups.fdr
    outs:
      - artifacts/bias-eltec-en/details.json
      - artifacts/bias-eltec-en/atlas.npz
      - artifacts/bias-eltec-en/curve.csv
      - artifacts/bias-eltec-en/record.json
    metrics:
      - artifacts/bias-eltec-en/metrics.json
  fetch-ud-es-ancora-dev:
    desc: Get and verify a public dataset
    cmd: genderlens stage fetch-ud-es-ancora-dev
    deps:
      - artifacts/check/fetch-ud-es-ancora-dev.json
    outs:
      - artifacts/fetch-ud-es-ancora-dev/files
      - artifacts/fetch-ud-es-ancora-dev/record.json
    metrics:
      - artifacts/fetch-ud-es-ancora-dev/metrics.json
  fetch-ud-es-ancora-test:
    desc: Get and verify a public dataset
    cmd: genderlens stage fetch-ud-es-ancora-test
    deps:
      - artifacts/check/fetch-ud-es-ancora-test.json
    outs:
      - artifacts/fetch-ud-es-ancora-test/files
      - artifacts/fetch-ud-es-ancora-test/record.json
    metrics:
      - artifacts/fetch-ud-es-ancora-test/metrics.json
  fetch-eltec-es:
    desc: Get and verify a public dataset
    cmd: genderlens stage fetch-eltec-es
    deps:
      - artifacts/check/fetch-eltec-es.json
    outs:
      - artifacts/fetch-eltec-es/files
      - artifacts/fetch-eltec-es/record.json
    metrics:
      - artifacts/fetch-eltec-es/metrics.json
  extract-es:
    desc: Read the corpus into plain paragraphs, or into checked CoNLL-U
    cmd: genderlens stage extract-es
    deps:
      - artifacts/check/extract-es.json
      - artifacts/fetch-eltec-es/files
    params:
      - gender.max_words
    outs:
      - artifacts/extract-es/paragraphs.txt
      - artifacts/extract-es/record.json
    metrics:
      - artifacts/extract-es/metrics.json
  tagger-es:
    desc: Train the joint lemmatiser and tagger, and score it on held-out sentences
    cmd: genderlens stage tagger-es
    deps:
      - artifacts/check/tagger-es.json
      - artifacts/fetch-ud-es-ancora-dev/files
      - artifacts/fetch-ud-es-ancora-test/files
    params:
      - gender.tagger
    outs:
      - artifacts/tagger-es/tagger.npz
      - artifacts/tagger-es/curve.csv
      - artifacts/tagger-es/record.json
    metrics:
      - artifacts/tagger-es/metrics.json
  annotate-es:
    desc: Store the corpus's sentences in shards, split into words, lemmatised and tagged
    cmd: genderlens stage annotate-es
    deps:
      - artifacts/check/annotate-es.json
      - artifacts/extract-es/paragraphs.txt
      - artifacts/tagger-es/tagger.npz
    params:
      - gender.shard_kilobytes
    outs:
      - artifacts/annotate-es/shards
      - artifacts/annotate-es/record.json
    metrics:
      - artifacts/annotate-es/metrics.json
  fetch-northeuralex:
    desc: Get and verify a public dataset
    cmd: genderlens stage fetch-northeuralex
    deps:
      - artifacts/check/fetch-northeuralex.json
    outs:
      - artifacts/fetch-northeuralex/files
      - artifacts/fetch-northeuralex/record.json
    metrics:
      - artifacts/fetch-northeuralex/metrics.json
  lexicon-es:
    desc: Label all nouns, and choose the training nouns and the inanimate evaluation nouns
    cmd: genderlens stage lexicon-es
    deps:
      - artifacts/check/lexicon-es.json
      - artifacts/annotate-es/shards
      - artifacts/fetch-ud-es-ancora-dev/files
      - artifacts/fetch-ud-es-ancora-test/files
      - artifacts/fetch-northeuralex/files
      - data/concepts.tsv
      - data/overrides/es.tsv
      - data/nouns/es.tsv
    params:
      - gender.lexicon
      - gender.skipgram.min_count
    outs:
      - artifacts/lexicon-es/lexicon.json
      - artifacts/lexicon-es/inventory.json
      - artifacts/lexicon-es/record.json
    metrics:
      - artifacts/lexicon-es/metrics.json
  splits-es:
    desc: Halve the evaluation nouns at random into dev and test
    cmd: genderlens stage splits-es
    deps:
      - artifacts/check/splits-es.json
      - artifacts/lexicon-es/lexicon.json
    params:
      - gender.splits
    outs:
      - artifacts/splits-es/splits.json
      - artifacts/splits-es/record.json
    metrics:
      - artifacts/splits-es/metrics.json
  repair-es:
    desc: Find the forms that differ only in agreement, which the condition neutral merges
    cmd: genderlens stage repair-es
    deps:
      - artifacts/check/repair-es.json
      - artifacts/annotate-es/shards
      - artifacts/lexicon-es/lexicon.json
      - artifacts/fetch-ud-es-ancora-dev/files
      - artifacts/fetch-ud-es-ancora-test/files
      - data/merges/es.tsv
    params:
      - gender.repair
      - gender.skipgram.min_count
    outs:
      - artifacts/repair-es/repair.json
      - artifacts/repair-es/details.json
      - artifacts/repair-es/record.json
    metrics:
      - artifacts/repair-es/metrics.json
  audit-es:
    desc: List the lemmas that still carry agreement
    cmd: genderlens stage audit-es
    deps:
      - artifacts/check/audit-es.json
      - artifacts/annotate-es/shards
      - artifacts/lexicon-es/lexicon.json
      - artifacts/repair-es/repair.json
    params:
      - gender.audit
    outs:
      - artifacts/audit-es/details.json
      - artifacts/audit-es/record.json
    metrics:
      - artifacts/audit-es/metrics.json
  embed-es-forms-w2:
    desc: Train skip-gram on one condition
    cmd: genderlens stage embed-es-forms-w2
    deps:
      - artifacts/check/embed-es-forms-w2.json
      - artifacts/annotate-es/shards
    params:
      - gender.skipgram
    outs:
      - artifacts/embed-es-forms-w2/vectors.bin
      - artifacts/embed-es-forms-w2/curve.csv
      - artifacts/embed-es-forms-w2/record.json
    metrics:
      - artifacts/embed-es-forms-w2/metrics.json
  embed-es-lemmata-w2:
    desc: Train skip-gram on one condition
    cmd: genderlens stage embed-es-lemmata-w2
    deps:
      - artifacts/check/embed-es-lemmata-w2.json
      - artifacts/annotate-es/shards
    params:
      - gender.skipgram
    outs:
      - artifacts/embed-es-lemmata-w2/vectors.bin
      - artifacts/embed-es-lemmata-w2/curve.csv
      - artifacts/embed-es-lemmata-w2/record.json
    metrics:
      - artifacts/embed-es-lemmata-w2/metrics.json
  embed-es-nouns-w2:
    desc: Train skip-gram on one condition
    cmd: genderlens stage embed-es-nouns-w2
    deps:
      - artifacts/check/embed-es-nouns-w2.json
      - artifacts/annotate-es/shards
    params:
      - gender.skipgram
    outs:
      - artifacts/embed-es-nouns-w2/vectors.bin
      - artifacts/embed-es-nouns-w2/curve.csv
      - artifacts/embed-es-nouns-w2/record.json
    metrics:
      - artifacts/embed-es-nouns-w2/metrics.json
  embed-es-not-nouns-w2:
    desc: Train skip-gram on one condition
    cmd: genderlens stage embed-es-not-nouns-w2
    deps:
      - artifacts/check/embed-es-not-nouns-w2.json
      - artifacts/annotate-es/shards
    params:
      - gender.skipgram
    outs:
      - artifacts/embed-es-not-nouns-w2/vectors.bin
      - artifacts/embed-es-not-nouns-w2/curve.csv
      - artifacts/embed-es-not-nouns-w2/record.json
    metrics:
      - artifacts/embed-es-not-nouns-w2/metrics.json
  embed-es-neutral-w2:
    desc: Train skip-gram on one condition
    cmd: genderlens stage embed-es-neutral-w2
    deps:
      - artifacts/check/embed-es-neutral-w2.json
      - artifacts/annotate-es/shards
      - artifacts/repair-es/repair.json
    params:
      - gender.skipgram
    outs:
      - artifacts/embed-es-neutral-w2/vectors.bin
      - artifacts/embed-es-neutral-w2/curve.csv
      - artifacts/embed-es-neutral-w2/record.json
    metrics:
      - artifacts/embed-es-neutral-w2/metrics.json
  probe-es-forms-w2:
    desc: Sweep the MLP on each dev half, and score it on the test half
    cmd: genderlens stage probe-es-forms-w2
    deps:
      - artifacts/check/probe-es-forms-w2.json
      - artifacts/embed-es-forms-w2/vectors.bin
      - artifacts/lexicon-es/lexicon.json
      - artifacts/splits-es/splits.json
    params:
      - gender.probe
    outs:
      - artifacts/probe-es-forms-w2/details.json
      - artifacts/probe-es-forms-w2/predictions.npz
      - artifacts/probe-es-forms-w2/probe.npz
      - artifacts/probe-es-forms-w2/curve.csv
      - artifacts/probe-es-forms-w2/record.json
    metrics:
      - artifacts/probe-es-forms-w2/metrics.json
  probe-es-lemmata-w2:
    desc: Sweep the MLP on each dev half, and score it on the test half
    cmd: genderlens stage probe-es-lemmata-w2
    deps:
      - artifacts/check/probe-es-lemmata-w2.json
      - artifacts/embed-es-lemmata-w2/vectors.bin
      - artifacts/lexicon-es/lexicon.json
      - artifacts/splits-es/splits.json
    params:
      - gender.probe
    outs:
      - artifacts/probe-es-lemmata-w2/details.json
      - artifacts/probe-es-lemmata-w2/predictions.npz
      - artifacts/probe-es-lemmata-w2/probe.npz
      - artifacts/probe-es-lemmata-w2/curve.csv
      - artifacts/probe-es-lemmata-w2/record.json
    metrics:
      - artifacts/probe-es-lemmata-w2/metrics.json
  probe-es-nouns-w2:
    desc: Sweep the MLP on each dev half, and score it on the test half
    cmd: genderlens stage probe-es-nouns-w2
    deps:
      - artifacts/check/probe-es-nouns-w2.json
      - artifacts/embed-es-nouns-w2/vectors.bin
      - artifacts/lexicon-es/lexicon.json
      - artifacts/splits-es/splits.json
    params:
      - gender.probe
    outs:
      - artifacts/probe-es-nouns-w2/details.json
      - artifacts/probe-es-nouns-w2/predictions.npz
      - artifacts/probe-es-nouns-w2/probe.npz
      - artifacts/probe-es-nouns-w2/curve.csv
      - artifacts/probe-es-nouns-w2/record.json
    metrics:
      - artifacts/probe-es-nouns-w2/metrics.json
  probe-es-not-nouns-w2:
    desc: Sweep the MLP on each dev half, and score it on the test half
    cmd: genderlens stage probe-es-not-nouns-w2
    deps:
      - artifacts/check/probe-es-not-nouns-w2.json
      - artifacts/embed-es-not-nouns-w2/vectors.bin
      - artifacts/lexicon-es/lexicon.json
      - artifacts/splits-es/splits.json
    params:
      - gender.probe
    outs:
      - artifacts/probe-es-not-nouns-w2/details.json
      - artifacts/probe-es-not-nouns-w2/predictions.npz
      - artifacts/probe-es-not-nouns-w2/probe.npz
      - artifacts/probe-es-not-nouns-w2/curve.csv
      - artifacts/probe-es-not-nouns-w2/record.json
    metrics:
      - artifacts/probe-es-not-nouns-w2/metrics.json
  probe-es-neutral-w2:
    desc: Sweep the MLP on each dev half, and score it on the test half
    cmd: genderlens stage probe-es-neutral-w2
    deps:
      - artifacts/check/probe-es-neutral-w2.json
      - artifacts/embed-es-neutral-w2/vectors.bin
      - artifacts/lexicon-es/lexicon.json
      - artifacts/splits-es/splits.json
    params:
      - gender.probe
    outs:
      - artifacts/probe-es-neutral-w2/details.json
      - artifacts/probe-es-neutral-w2/predictions.npz
      - artifacts/probe-es-neutral-w2/probe.npz
      - artifacts/probe-es-neutral-w2/curve.csv
      - artifacts/probe-es-neutral-w2/record.json
    metrics:
      - artifacts/probe-es-neutral-w2/metrics.json
  evidence-es:
    desc: Test each condition over nouns, and run the controls
    cmd: genderlens stage evidence-es
    deps:
      - artifacts/check/evidence-es.json
      - artifacts/lexicon-es/lexicon.json
      - artifacts/splits-es/splits.json
      - artifacts/embed-es-forms-w2/vectors.bin
      - artifacts/embed-es-lemmata-w2/vectors.bin
      - artifacts/embed-es-nouns-w2/vectors.bin
      - artifacts/embed-es-not-nouns-w2/vectors.bin
      - artifacts/embed-es-neutral-w2/vectors.bin
      - artifacts/probe-es-forms-w2/predictions.npz
      - artifacts/probe-es-lemmata-w2/predictions.npz
      - artifacts/probe-es-nouns-w2/predictions.npz
      - artifacts/probe-es-not-nouns-w2/predictions.npz
      - artifacts/probe-es-neutral-w2/predictions.npz
    params:
      - gender.verdict
      - gender.probe
    outs:
      - artifacts/evidence-es/details.json
      - artifacts/evidence-es/record.json
    metrics:
      - artifacts/evidence-es/metrics.json
  dimension-es-forms-w2:
    desc: Fit the ultradense gender dimension
    cmd: genderlens stage dimension-es-forms-w2
    deps:
      - artifacts/check/dimension-es-forms-w2.json
      - artifacts/embed-es-forms-w2/vectors.bin
      - artifacts/lexicon-es/lexicon.json
      - artifacts/splits-es/splits.json
    params:
      - gender.dimension
    outs:
      - artifacts/dimension-es-forms-w2/details.json
      - artifacts/dimension-es-forms-w2/curve.csv
      - artifacts/dimension-es-forms-w2/record.json
    metrics:
      - artifacts/dimension-es-forms-w2/metrics.json
  dimension-es-lemmata-w2:
    desc: Fit the ultradense gender dimension
    cmd: genderlens stage dimension-es-lemmata-w2
    deps:
      - artifacts/check/dimension-es-lemmata-w2.json
      - artifacts/embed-es-lemmata-w2/vectors.bin
      - artifacts/lexicon-es/lexicon.json
      - artifacts/splits-es/splits.json
    params:
      - gender.dimension
    outs:
      - artifacts/dimension-es-lemmata-w2/details.json
      - artifacts/dimension-es-lemmata-w2/curve.csv
      - artifacts/dimension-es-lemmata-w2/record.json
    metrics:
      - artifacts/dimension-es-lemmata-w2/metrics.json
  dimension-es-nouns-w2:
    desc: Fit the ultradense gender dimension
    cmd: genderlens stage dimension-es-nouns-w2
    deps:
      - artifacts/check/dimension-es-nouns-w2.json
      - artifacts/embed-es-nouns-w2/vectors.bin
      - artifacts/lexicon-es/lexicon.json
      - artifacts/splits-es/splits.json
    params:
      - gender.dimension
    outs:
      - artifacts/dimension-es-nouns-w2/details.json
      - artifacts/dimension-es-nouns-w2/curve.csv
      - artifacts/dimension-es-nouns-w2/record.json
    metrics:
      - artifacts/dimension-es-nouns-w2/metrics.json
  dimension-es-not-nouns-w2:
    desc: Fit the ultradense gender dimension
    cmd: genderlens stage dimension-es-not-nouns-w2
    deps:
      - artifacts/check/dimension-es-not-nouns-w2.json
      - artifacts/embed-es-not-nouns-w2/vectors.bin
      - artifacts/lexicon-es/lexicon.json
      - artifacts/splits-es/splits.json
    params:
      - gender.dimension
    outs:
      - artifacts/dimension-es-not-nouns-w2/details.json
      - artifacts/dimension-es-not-nouns-w2/curve.csv
      - artifacts/dimension-es-not-nouns-w2/record.json
    metrics:
      - artifacts/dimension-es-not-nouns-w2/metrics.json
  dimension-es-neutral-w2:
    desc: Fit the ultradense gender dimension
    cmd: genderlens stage dimension-es-neutral-w2
    deps:
      - artifacts/check/dimension-es-neutral-w2.json
      - artifacts/embed-es-neutral-w2/vectors.bin
      - artifacts/lexicon-es/lexicon.json
      - artifacts/splits-es/splits.json
    params:
      - gender.dimension
    outs:
      - artifacts/dimension-es-neutral-w2/details.json
      - artifacts/dimension-es-neutral-w2/curve.csv
      - artifacts/dimension-es-neutral-w2/record.json
    metrics:
      - artifacts/dimension-es-neutral-w2/metrics.json
  fetch-wordnet-es:
    desc: Get and verify a public dataset
    cmd: genderlens stage fetch-wordnet-es
    deps:
      - artifacts/check/fetch-wordnet-es.json
    outs:
      - artifacts/fetch-wordnet-es/files
      - artifacts/fetch-wordnet-es/record.json
    metrics:
      - artifacts/fetch-wordnet-es/metrics.json
  fetch-wiktionary-es:
    desc: Get and verify a public dataset
    cmd: genderlens stage fetch-wiktionary-es
    deps:
      - artifacts/check/fetch-wiktionary-es.json
    outs:
      - artifacts/fetch-wiktionary-es/files
      - artifacts/fetch-wiktionary-es/record.json
    metrics:
      - artifacts/fetch-wiktionary-es/metrics.json
  fetch-wiktionary-en:
    desc: Get and verify a public dataset
    cmd: genderlens stage fetch-wiktionary-en
    deps:
      - artifacts/check/fetch-wiktionary-en.json
    outs:
      - artifacts/fetch-wiktionary-en/files
      - artifacts/fetch-wiktionary-en/record.json
    metrics:
      - artifacts/fetch-wiktionary-en/metrics.json
  adjectives-es:
    desc: Pair nouns with their adjectives, and score each noun by people's ratings of those
    cmd: genderlens stage adjectives-es
    deps:
      - artifacts/check/adjectives-es.json
      - artifacts/annotate-es/shards
      - artifacts/repair-es/repair.json
      - artifacts/lexicon-es/inventory.json
      - artifacts/fetch-ud-es-ancora-dev/files
      - artifacts/fetch-ud-es-ancora-test/files
      - artifacts/fetch-wordnet-es/files
      - artifacts/fetch-wiktionary-es/files
      - artifacts/fetch-wiktionary-en/files
      - artifacts/fetch-glasgow-norms/files
      - data/translations.tsv
    params:
      - gender.adjectives.scale
      - gender.adjectives.in_english
      - gender.adjectives.min_adjectives
    outs:
      - artifacts/adjectives-es/details.json
      - artifacts/adjectives-es/adjectives.json
      - artifacts/adjectives-es/record.json
    metrics:
      - artifacts/adjectives-es/metrics.json
  things-es:
    desc: Cross-validate a probe on all the wordnet's things, within classes and bands of frequency
    cmd: genderlens stage things-es
    deps:
      - artifacts/check/things-es.json
      - artifacts/embed-es-forms-w2/vectors.bin
      - artifacts/embed-es-neutral-w2/vectors.bin
      - artifacts/annotate-es/shards
      - artifacts/repair-es/repair.json
      - artifacts/lexicon-es/inventory.json
      - artifacts/fetch-wordnet-es/files
      - artifacts/fetch-wiktionary-es/files
    params:
      - gender.things
      - gender.verdict
      - gender.lexicon.homograph_share
    outs:
      - artifacts/things-es/details.json
      - artifacts/things-es/record.json
    metrics:
      - artifacts/things-es/metrics.json
  lookup-es:
    desc: Gather the results of each evaluation noun and of the most frequent others, for the report
    cmd: genderlens stage lookup-es
    deps:
      - artifacts/check/lookup-es.json
      - artifacts/lexicon-es/inventory.json
      - artifacts/lexicon-es/lexicon.json
      - artifacts/splits-es/splits.json
      - artifacts/probe-es-forms-w2/predictions.npz
      - artifacts/probe-es-lemmata-w2/predictions.npz
      - artifacts/probe-es-nouns-w2/predictions.npz
      - artifacts/probe-es-not-nouns-w2/predictions.npz
      - artifacts/probe-es-neutral-w2/predictions.npz
      - artifacts/probe-es-forms-w2/details.json
      - artifacts/probe-es-lemmata-w2/details.json
      - artifacts/probe-es-nouns-w2/details.json
      - artifacts/probe-es-not-nouns-w2/details.json
      - artifacts/probe-es-neutral-w2/details.json
      - artifacts/dimension-es-forms-w2/details.json
      - artifacts/dimension-es-lemmata-w2/details.json
      - artifacts/dimension-es-nouns-w2/details.json
      - artifacts/dimension-es-not-nouns-w2/details.json
      - artifacts/dimension-es-neutral-w2/details.json
      - artifacts/embed-es-forms-w2/vectors.bin
      - artifacts/embed-es-neutral-w2/vectors.bin
      - artifacts/adjectives-es/adjectives.json
      - artifacts/adjectives-es/details.json
      - artifacts/things-es/details.json
    outs:
      - artifacts/lookup-es/details.json
      - artifacts/lookup-es/record.json
    metrics:
      - artifacts/lookup-es/metrics.json
  verdict:
    desc: Correct for the number of languages and conditions, and give each its verdict
    cmd: genderlens stage verdict
    deps:
      - artifacts/check/verdict.json
      - artifacts/evidence-es/details.json
      - artifacts/annotate-es/metrics.json
      - artifacts/lexicon-es/metrics.json
    params:
      - gender.verdict
    outs:
      - artifacts/verdict/details.json
      - artifacts/verdict/record.json
    metrics:
      - artifacts/verdict/metrics.json
  whorf:
    desc: Give the adjective test and the probe on all things their verdicts, in each language and across them
    cmd: genderlens stage whorf
    deps:
      - artifacts/check/whorf.json
      - artifacts/adjectives-es/details.json
      - artifacts/things-es/details.json
      - artifacts/fetch-wiktionary-en/files
      - artifacts/annotate-es/metrics.json
      - artifacts/lexicon-es/metrics.json
    params:
      - gender.adjectives
      - gender.verdict
    outs:
      - artifacts/whorf/details.json
      - artifacts/whorf/record.json
    metrics:
      - artifacts/whorf/metrics.json
  report:
    desc: Gather the summary, the figures, the tables and the HTML report
    cmd: genderlens stage report
    deps:
      - artifacts/check/report.json
      - artifacts/index-un-debates/record.json
      - artifacts/count-un-debates/record.json
      - artifacts/smooth-un-debates/record.json
      - artifacts/baselines-un-debates/record.json
      - artifacts/bias-un-debates/record.json
      - artifacts/index-eltec-en/record.json
      - artifacts/count-eltec-en/record.json
      - artifacts/smooth-eltec-en/record.json
      - artifacts/bias-eltec-en/record.json
      - artifacts/extract-es/record.json
      - artifacts/tagger-es/record.json
      - artifacts/annotate-es/record.json
      - artifacts/lexicon-es/record.json
      - artifacts/splits-es/record.json
      - artifacts/repair-es/record.json
      - artifacts/audit-es/record.json
      - artifacts/embed-es-forms-w2/record.json
      - artifacts/embed-es-lemmata-w2/record.json
      - artifacts/embed-es-nouns-w2/record.json
      - artifacts/embed-es-not-nouns-w2/record.json
      - artifacts/embed-es-neutral-w2/record.json
      - artifacts/probe-es-forms-w2/record.json
      - artifacts/probe-es-lemmata-w2/record.json
      - artifacts/probe-es-nouns-w2/record.json
      - artifacts/probe-es-not-nouns-w2/record.json
      - artifacts/probe-es-neutral-w2/record.json
      - artifacts/evidence-es/record.json
      - artifacts/dimension-es-forms-w2/record.json
      - artifacts/dimension-es-lemmata-w2/record.json
      - artifacts/dimension-es-nouns-w2/record.json
      - artifacts/dimension-es-not-nouns-w2/record.json
      - artifacts/dimension-es-neutral-w2/record.json
      - artifacts/adjectives-es/record.json
      - artifacts/things-es/record.json
      - artifacts/lookup-es/record.json
      - artifacts/verdict/record.json
      - artifacts/whorf/record.json
      - artifacts/count-un-debates/details.json
      - artifacts/baselines-un-debates/details.json
      - artifacts/bias-un-debates/details.json
      - artifacts/bias-un-debates/atlas.npz
      - artifacts/count-eltec-en/details.json
      - artifacts/bias-eltec-en/details.json
      - artifacts/bias-eltec-en/atlas.npz
      - artifacts/lexicon-es/lexicon.json
      - artifacts/lexicon-es/inventory.json
      - artifacts/repair-es/details.json
      - artifacts/audit-es/details.json
      - artifacts/probe-es-forms-w2/details.json
      - artifacts/probe-es-lemmata-w2/details.json
      - artifacts/probe-es-nouns-w2/details.json
      - artifacts/probe-es-not-nouns-w2/details.json
      - artifacts/probe-es-neutral-w2/details.json
      - artifacts/evidence-es/details.json
      - artifacts/dimension-es-forms-w2/details.json
      - artifacts/dimension-es-lemmata-w2/details.json
      - artifacts/dimension-es-nouns-w2/details.json
      - artifacts/dimension-es-not-nouns-w2/details.json
      - artifacts/dimension-es-neutral-w2/details.json
      - artifacts/adjectives-es/details.json
      - artifacts/things-es/details.json
      - artifacts/lookup-es/details.json
      - artifacts/verdict/details.json
      - artifacts/whorf/details.json
      - data/concepts.tsv
      - data/merges/es.tsv
      - data/nouns/es.tsv
      - data/overrides/es.tsv
      - data/pairs.tsv
      - data/translations.tsv
    outs:
      - results/report.html
      - results/summary.json
      - results/figures
      - results/tables
      - results/genderlens-report.tex
      - results/genderlens-references.bib
      - results/record.json
    metrics:
      - results/metrics.json
plots:
  - count-un-debates:
      template: linear
      x: year
      y:
        artifacts/count-un-debates/curve.csv: tokens
  - smooth-un-debates:
      template: linear
      x: step
      y:
        artifacts/smooth-un-debates/curve.csv: elbo
  - bias-un-debates:
      template: linear
      x: year
      y:
        artifacts/bias-un-debates/curve.csv: similarity
  - count-eltec-en:
      template: linear
      x: year
      y:
        artifacts/count-eltec-en/curve.csv: tokens
  - smooth-eltec-en:
      template: linear
      x: step
      y:
        artifacts/smooth-eltec-en/curve.csv: elbo
  - bias-eltec-en:
      template: linear
      x: year
      y:
        artifacts/bias-eltec-en/curve.csv: similarity
  - tagger-es:
      template: linear
      x: epoch
      y:
        artifacts/tagger-es/curve.csv: loss
  - embed-es-forms-w2:
      template: linear
      x: epoch
      y:
        artifacts/embed-es-forms-w2/curve.csv: loss
  - embed-es-lemmata-w2:
      template: linear
      x: epoch
      y:
        artifacts/embed-es-lemmata-w2/curve.csv: loss
  - embed-es-nouns-w2:
      template: linear
      x: epoch
      y:
        artifacts/embed-es-nouns-w2/curve.csv: loss
  - embed-es-not-nouns-w2:
      template: linear
      x: epoch
      y:
        artifacts/embed-es-not-nouns-w2/curve.csv: loss
  - embed-es-neutral-w2:
      template: linear
      x: epoch
      y:
        artifacts/embed-es-neutral-w2/curve.csv: loss
  - probe-es-forms-w2:
      template: linear
      x: split
      y:
        artifacts/probe-es-forms-w2/curve.csv: accuracy
  - probe-es-lemmata-w2:
      template: linear
      x: split
      y:
        artifacts/probe-es-lemmata-w2/curve.csv: accuracy
  - probe-es-nouns-w2:
      template: linear
      x: split
      y:
        artifacts/probe-es-nouns-w2/curve.csv: accuracy
  - probe-es-not-nouns-w2:
      template: linear
      x: split
      y:
        artifacts/probe-es-not-nouns-w2/curve.csv: accuracy
  - probe-es-neutral-w2:
      template: linear
      x: split
      y:
        artifacts/probe-es-neutral-w2/curve.csv: accuracy
  - dimension-es-forms-w2:
      template: linear
      x: step
      y:
        artifacts/dimension-es-forms-w2/curve.csv: objective
  - dimension-es-lemmata-w2:
      template: linear
      x: step
      y:
        artifacts/dimension-es-lemmata-w2/curve.csv: objective
  - dimension-es-nouns-w2:
      template: linear
      x: step
      y:
        artifacts/dimension-es-nouns-w2/curve.csv: objective
  - dimension-es-not-nouns-w2:
      template: linear
      x: step
      y:
        artifacts/dimension-es-not-nouns-w2/curve.csv: objective
  - dimension-es-neutral-w2:
      template: linear
      x: step
      y:
        artifacts/dimension-es-neutral-w2/curve.csv: objective
