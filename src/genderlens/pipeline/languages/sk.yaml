version: 1

languages:
  sk:
    name: Slovak
    train: [ud-sk-snk-source-a1, ud-sk-snk-dev]
    test: [ud-sk-snk-test]
    full_train: [ud-sk-snk-train, ud-sk-snk-dev]
    wordlist: northeuralex
    wordlist_code: slk
    nouns:
      genderless_plurals: true

datasets:
  wikigold-sk:
    # wiki_dump/text_picked/ of NaiveNeuron/WikiGoldSK @ 2fe832c61d.
    title: Slovak Wikipedia articles of WikiGoldSK
    holds: [text]
    licence: CC BY-SA
    credit: Slovak Wikipedia contributors; Šuba et al. 2023 (WikiGoldSK)
    approximate: {megabytes: 1, words: 120_000}
    mirror:
      path: text/sk/wikigold-wikipedia.txt.xz
      checksum: sha256:c3dc7a7cabb7c7822edd643104739d2af67c7df48a540a643d30a801e63f3389

  laws-sk:
    # A sample of the acts since 1990 in legalize-dev/legalize-sk @ 5bdaa6eb40.
    title: Slovak laws
    holds: [text]
    licence: public domain (official texts)
    credit: Slov-Lex; Legalize
    approximate: {megabytes: 3, words: 2_300_000}
    mirror:
      path: text/sk/laws.txt.xz
      checksum: sha256:dcac2c25b8985e502debaf57b21197b1322087041c280cd8a0f6dbad21c720c3

  hviezdoslav:
    # Archaic verse, from patrikflorek/hviezdoslav @ d9a0a4b563.
    title: Works of Hviezdoslav
    holds: [text]
    licence: public domain by age
    credit: P. O. Hviezdoslav; Zlatý fond SME; Patrik Florek
    approximate: {megabytes: 1, words: 460_000}
    mirror:
      path: text/sk/hviezdoslav.txt.xz
      checksum: sha256:f377fab53800e750a1d17a90f4afb5672088a9b5c86e31e50dbcee8e09e1d5b6

  wikipedia-sk:
    title: Slovak Wikipedia
    holds: [text]
    licence: CC BY-SA 4.0
    credit: The contributors of the Slovak Wikipedia
    approximate: {megabytes: 350, words: 55_000_000}
    download:
      url: https://dumps.wikimedia.org/skwiki/latest/skwiki-latest-pages-articles.xml.bz2

  ud-sk-snk-source-a1:
    # The repository's not-to-release/source-a1, joined, without the sentences of dev and test.
    title: UD Slovak SNK, source a1
    holds: [treebank]
    licence: CC BY-SA 4.0; not part of the UD release
    credit: &snk The contributors of UD_Slovak-SNK, and the Universal Dependencies project
    mirror:
      path: ud/sk/sk_snk-source-a1.conllu.xz
      checksum: sha256:7c77ae4d790d2564c77899fb332a84cbe94b49dccb54c298a5587ae2e0a0086b

  ud-sk-snk-dev:
    title: UD Slovak SNK, dev
    holds: [treebank]
    licence: CC BY-SA 4.0
    credit: *snk
    mirror:
      path: ud/sk/sk_snk-ud-dev.conllu.xz
      checksum: content:5660577846d500db86ab139618518d106e0191a100155ee4e7d37254d6036819
    download:
      url: https://raw.githubusercontent.com/UniversalDependencies/UD_Slovak-SNK/d1ab58f827508e7c18610b931786f3b4a3a6e1be/sk_snk-ud-dev.conllu
      checksum: sha256:5660577846d500db86ab139618518d106e0191a100155ee4e7d37254d6036819

  ud-sk-snk-test:
    title: UD Slovak SNK, test
    holds: [treebank]
    licence: CC BY-SA 4.0
    credit: *snk
    mirror:
      path: ud/sk/sk_snk-ud-test.conllu.xz
      checksum: content:3cdd11080a868685cf1fd5d20274603754aea00930847130c5d9e1b90ff5136b
    download:
      url: https://raw.githubusercontent.com/UniversalDependencies/UD_Slovak-SNK/d1ab58f827508e7c18610b931786f3b4a3a6e1be/sk_snk-ud-test.conllu
      checksum: sha256:3cdd11080a868685cf1fd5d20274603754aea00930847130c5d9e1b90ff5136b

  ud-sk-snk-train:
    title: UD Slovak SNK, train
    holds: [treebank]
    licence: CC BY-SA 4.0
    credit: *snk
    approximate: {megabytes: 7, words: 81_000}
    download:
      url: https://raw.githubusercontent.com/UniversalDependencies/UD_Slovak-SNK/d1ab58f827508e7c18610b931786f3b4a3a6e1be/sk_snk-ud-train.conllu
