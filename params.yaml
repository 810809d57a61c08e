# Every setting of both studies. docs/settings.md explains each key.
# `genderlens run --profile` and `--set` edit this file in place.
version: 1
profile: quick              # the profile last applied; change it with --profile
studies: [gender, bias]     # set by each run, from --study
cores: null                 # the budget that all stages share; null is every core
cluster: null               # a Dask scheduler for the flows, such as tcp://head-node:8786

gender:
  corpora: {es: eltec-es}   # language: dataset, or a list of them
  wikipedia_date: null      # the export that `paper` reads, such as "2026-12-01"; null takes the newest
  vectors: {}               # your own, each with the nouns to test it on
  max_words: 3000000        # null reads the whole corpus
  conditions: [forms, lemmata, nouns, not_nouns, neutral]
  windows: [2]
  seeds: 1                  # embeddings for each condition and window
  annotator: builtin        # or stanza, or distilled
  full_treebanks: false
  wordnets: true            # false leaves out the adjective test and the probe on all things
  ratings: glasgow-norms    # null leaves out the adjective test
  shard_kilobytes: 4000
  synthetic:
    sentences: 25000
    extra_nouns: 240
    preference: 0.0
    leak: 0.0
    persons: 0
    meaning: 0.0
    seed: 0
  tagger:
    epochs: 6
    learning_rate: 0.05
    seed: 0
  stanza:
    package: default
    models: null
    device: auto
    batch_words: 5000
    sample_words: 500000
  skipgram:
    dimensions: 100
    negatives: 10
    min_count: 5
    epochs: 5
    subsample: 0.001
    trainer: compiled       # or gensim
    bit_exact: true
    seed: 0
  lexicon:
    more_than: 50
    unanimity: 0.9
    confidence: 0.9
    homograph_share: 0.2
  repair:
    min_lemmas: 3
    agreeing_share: 0.2
  audit:
    listed: 200
    examples: 3
  splits:
    count: 10
    seed: 0
  probe:
    depths: [1, 2, 3, 4, 5]
    widths: [100, 200, 300]
    nonlinearities: [tanh, sigmoid, relu]
    learning_rate: 0.1
    other_learning_rates: []
    sampler: grid           # or tpe
    trials: 30
    pruner: halving         # or none
    epochs: 50
    batch_size: 256
    permutations: 999
    seed: 0
  dimension:
    method: algorithm_1     # or closed_form
    steps: 1000
    learning_rate: 0.01
    top: 5
    seed: 0
  verdict:
    margin: 0.05
    alpha: 0.05
    permutations: 4999
    cross_validation: false
    seed: 0
  transfer:
    folds: 5
    permutations: 4999
    seed: 0
  adjectives:
    scale: gender           # or valence, size, or a column of your own ratings
    in_english: true
    min_adjectives: 3
    margin: 0.25            # as a share of the gap among persons
    margin_points: null
  things:
    min_count: 20
    frequency_bands: 3

bias:
  corpus: un-debates
  words: [race, leader, soldiers, family, education, poverty]
  categories: {}            # name: a list of terms, which get one curve and one test
  occupations: garg-occupations
  associations: weat
  ratings: glasgow-norms    # null checks the axis without people's ratings
  counts:
    first_year: 1970
    last_year: 2018
    period_years: 1
    period_months: null
    period_starts: null
    vocabulary: 2000
    window: 4
    date_column: null
    text_column: null
    date_format: null
    language: null          # a language with gender has its agreement removed
    keep_agreement: false
  smoothing:
    method: smoothing       # or filtering, or point
    dimensions: 48
    diffusion: 0.001
    prior_variance: 1.0
    negative_ratio: 1.0
    warm_up_steps: 300
    steps: 1000             # at most: a fit stops once it has converged
    tolerance: 0.00002
    learning_rate: 0.05
    symmetry_breaking: true
    negative_samples: 192
    device: auto
    checkpoint_seconds: 300
    seed: 0
  baselines:
    methods: [smoothing, filtering, point, independent, warm_start, static]
    held_out: 0.1
    vocabulary: 500
    dimensions: 16
  trajectories:
    min_pair_count: 50
    min_ranked_count: 500
    min_listed_count: 50
    neighbours: 10
    neighbour_years: 10
    top: 10
    pairs: auto             # or language, or paper
    direction: discriminant # or principal_component, as in the paper, or mean_difference
    band_level: 0.9
    band_scale: 1.5
    draws: 200
    seed: 0
  change:
    unit: null              # the column of what was sampled; null is the document
    level: 0.9
    quotes: 3
    robustness: false
  nulls:
    window_start: 1963      # choose the window before looking at the trajectories
    window_end: 1980
    replicates: 999
    seed: 0
  groups:
    by: null                # the column whose values are compared
    controls: []
    hold_time: true
    where: {}               # column: a value, or a list of them
    metadata: null          # a second table, such as un-regions
    join_on: []             # its key, such as [country=alpha-3]
    discover: false
    fdr: 0.05
  others:                   # further corpora, each with the keys in which it differs
    eltec-en:
      categories:
        professions: [artist, author, banker, clergyman, clerk, doctor, farmer, lawyer, merchant, officer, painter, poet, soldier, teacher, writer]
        feelings: [anger, anxiety, despair, fear, grief, happiness, hope, joy, shame, sorrow]
      counts: {first_year: 1840, last_year: 1920, period_years: 10, vocabulary: 2000}
      smoothing: {dimensions: 48}
      baselines: {methods: []}
      trajectories: {neighbour_years: 20}
      change: {unit: author}
      groups: {by: author_gender, discover: true}
