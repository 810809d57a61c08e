version: 1

languages:
  sk:
    name: Slovak
    train: [ud-sk-snk-source-a1, ud-sk-snk-dev]
    test: [ud-sk-snk-test]
    full_train: [ud-sk-snk-train, ud-sk-snk-dev]
    wordlist: northeuralex
    wordlist_code: slk
    wordnets: [wordnet-sk, wiktionary-sk]
    nouns:
      genderless_plurals: true

datasets:
  wikigold-sk:
    title: Slovak Wikipedia articles of WikiGoldSK
    holds: [text]
    licence: CC BY-SA
    credit: Slovak Wikipedia contributors; Šuba et al. 2023 (WikiGoldSK)
    include: text_picked/20*
    approximate: {megabytes: 1, words: 120_000}
    mirror:
      path: text/sk/wikigold-wikipedia.txt.xz
      checksum: sha256:c3dc7a7cabb7c7822edd643104739d2af67c7df48a540a643d30a801e63f3389
    download:
      url: https://github.com/NaiveNeuron/WikiGoldSK/archive/2fe832c61d352fc00252089b3a43b057b00e26fb.tar.gz
      filename: WikiGoldSK.tar.gz
      checksum: content:337248ad21529ed4029eab2ca76bfbb53792699e10c7d342e838254c4c6cac85
      convert:
        layout: wikiextractor
        checksum: sha256:294ffa8bcd93baef1395a4ef6044b10b377edc981dc0c81edfff73244191d2ba

  laws-sk:
    # A sample of the acts since 1990 in legalize-dev/legalize-sk @ 5bdaa6eb40, whose history may be rewritten.
    # It has no stable address, so no profile uses it.
    title: Slovak laws
    holds: [text]
    licence: public domain (official texts)
    credit: Slov-Lex; Legalize
    approximate: {megabytes: 3, words: 2_300_000}
    mirror:
      path: text/sk/laws.txt.xz
      checksum: sha256:dcac2c25b8985e502debaf57b21197b1322087041c280cd8a0f6dbad21c720c3

  hviezdoslav:
    # Archaic verse.
    title: Works of Hviezdoslav
    holds: [text]
    licence: public domain by age
    credit: P. O. Hviezdoslav; Zlatý fond SME; Patrik Florek
    approximate: {megabytes: 3, words: 460_000}
    mirror:
      path: text/sk/hviezdoslav.txt.xz
      checksum: sha256:f377fab53800e750a1d17a90f4afb5672088a9b5c86e31e50dbcee8e09e1d5b6
    download:
      url: https://raw.githubusercontent.com/patrikflorek/hviezdoslav/d9a0a4b56334de3e0168428523cb13aec0b15501/books_txt.zip
      checksum: sha256:37538f9339446945c54ad0e39211f5b314ac56686494f90106bfa5fb6b93fead
      convert:
        layout: stanzas
        # This poem is also in another book.
        without: [Žalmy a hymny/007 - Advent.txt]
        checksum: sha256:07a11af7fcc5193a7c51bed72d1f278db25e445dba02ca543d0591d27982adcf

  wikipedia-sk:
    title: Slovak Wikipedia
    holds: [text]
    licence: CC BY-SA 4.0
    credit: The contributors of the Slovak Wikipedia
    approximate: {megabytes: 350, words: 55_000_000}
    download:
      url: https://dumps.wikimedia.org/other/mediawiki_content_current/skwiki/{date}/xml/bzip2/SHA256SUMS
      filename: skwiki-{date}
      parts: true
      by_hand: {files: [skwiki-*-pages-articles.xml.bz2]}

  ud-sk-snk-source-a1:
    # One annotator's version of the whole Slovak Dependency Treebank: modern fiction and news.
    title: UD Slovak SNK, source a1
    holds: [treebank, text]
    licence: CC BY-SA 4.0; not part of the UD release
    credit: &snk The contributors of UD_Slovak-SNK, and the Universal Dependencies project
    include: source-a1/*
    approximate: {megabytes: 20, words: 650_000}
    mirror:
      path: ud/sk/sk_snk-source-a1.conllu.xz
      checksum: sha256:7c77ae4d790d2564c77899fb332a84cbe94b49dccb54c298a5587ae2e0a0086b
    download:
      url: https://github.com/UniversalDependencies/UD_Slovak-SNK/archive/d1ab58f827508e7c18610b931786f3b4a3a6e1be.tar.gz
      filename: UD_Slovak-SNK.tar.gz
      checksum: content:7934cf9d409240250f2b7e394402ad5bb6c6f375cd8bcdc94ac2ed34c9c6b07b
      convert:
        layout: treebank-source
        checksum: sha256:619dbf3cf9fb070caf229174e432f472fb629481727e86875ca472034bac797c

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
      checksum: git-blob:1a64854ed685b3b1f572cff101301c229c7c7488

  wordnet-sk:
    title: Slovak WordNet
    holds: [wordnet]
    licence: CC BY-SA 3.0
    credit: The makers of this wordnet, in the Open Multilingual Wordnet (Bond & Foster 2013)
    mirror:
      path: wordnet/wn-data-slk.tab.xz
      checksum: content:000b93c614bc23ff1f81ff13670cfbe1ae811f76d305ff5088eac9695ea3c52a
    download:
      url: https://raw.githubusercontent.com/omwn/omw-data/f75be19ec590da12a7a5665e361690b5badb7a25/wns/slk/wn-data-slk.tab
      checksum: sha256:000b93c614bc23ff1f81ff13670cfbe1ae811f76d305ff5088eac9695ea3c52a

  wiktionary-sk:
    title: Slovak wordnet from Wiktionary
    holds: [wordnet]
    licence: CC BY-SA
    credit: The contributors of Wiktionary, in the Open Multilingual Wordnet (Bond & Foster 2013)
    mirror:
      path: wordnet/wn-wikt-slk.tab.xz
      checksum: content:2f6e4e3d68bdd744838a29b55c8deae926d248faed3d5874738bd993e9831a2a
    download:
      url: https://raw.githubusercontent.com/omwn/omw-data/f75be19ec590da12a7a5665e361690b5badb7a25/wns/wikt/wn-wikt-slk.tab
      checksum: sha256:2f6e4e3d68bdd744838a29b55c8deae926d248faed3d5874738bd993e9831a2a
