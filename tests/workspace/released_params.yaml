# Every setting of both studies. docs/settings.md explains each key.
# `genderlens run --profile` and `--set` edit this file in place.
version: 1
profile: quick              # the profile last applied; change it with --profile
studies: [gender, bias]     # set by each run, from --study
cores: null                 # the budget that all stages share; null is every core

gender:
  corpora: {es: eltec-es}   # language: dataset
  max_words: 3000000        # null reads the whole corpus
  conditions: [forms, lemmata, nouns, not_nouns]
  windows: [2]
  synthetic:
    sentences: 25000
    extra_nouns: 240
    preference: 0.0
    seed: 0
  tagger:
    epochs: 6
    learning_rate: 0.05
    seed: 0
  skipgram:
    dimensions: 100
    negatives: 10
    min_count: 5
    epochs: 5
    subsample: 0.001
    bit_exact: true
    seed: 0
  lexicon:
    more_than: 50
    unanimity: 0.9
    homograph_share: 0.2
  splits:
    count: 10
    seed: 0
  probe:
    depths: [1, 2, 3, 4, 5]
    widths: [100, 200, 300]
    nonlinearities: [tanh, sigmoid, relu]
    learning_rate: 0.1
    epochs: 50
    batch_size: 256
    permutations: 999
    seed: 0
  dimension:
    steps: 1000
    learning_rate: 0.01
    top: 5
    seed: 0

bias:
  corpus: un-debates
  words: [race, leader, soldiers, family, education, poverty]
  counts:
    first_year: 1970
    last_year: 2018
    period_years: 1
    vocabulary: 2000
    window: 4
  smoothing:
    dimensions: 48
    diffusion: 0.001
    prior_variance: 1.0
    negative_ratio: 1.0
    warm_up_steps: 300
    steps: 160
    learning_rate: 0.03
    seed: 0
  trajectories:
    min_pair_count: 50
    min_ranked_count: 500
    neighbours: 10
    neighbour_years: 10
    top: 10
