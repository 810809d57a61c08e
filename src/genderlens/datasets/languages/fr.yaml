version: 1

languages:
  fr:
    name: French
    train: [ud-fr-sequoia-train, ud-fr-sequoia-dev]
    test: [ud-fr-sequoia-test]
    full_train: [ud-fr-gsd-train, ud-fr-gsd-dev]
    full_test: [ud-fr-gsd-test]
    gold: [ud-fr-gsd-dev, ud-fr-partut-train]
    wordlist: northeuralex
    wordlist_code: fra
    wordnets: [wordnet-fr, wiktionary-fr]
    spelling:
      # The treebank's forms have no ligatures, while its lemmas, the novels and the word list do.
      letters: {œ: oe, Œ: Oe, æ: ae, Æ: Ae}

datasets:
  eltec-fr:
    title: ELTeC French novels
    holds: [text]
    licence: public domain
    credit: European Literary Text Collection, COST Action Distant Reading (CA16204)
    include: level1/*.xml
    approximate: {megabytes: 105, words: 8_400_000}
    mirror:
      path: text/fr/eltec.txt.xz
      checksum: sha256:7d170df030a1d51bb9d575f09a578cc95ac24c066e3f46513846b9e530127dc7
    download:
      url: https://github.com/COST-ELTeC/ELTeC-fra/archive/83f0a43fdb967cd1db646027a1a237307e4924a1.tar.gz
      filename: ELTeC-fra.tar.gz
      checksum: content:ccc8ec5a96e7ffdd6a449ae143e73830f86ee59cbed3182e127f8223dda881da
      convert:
        layout: tei
        checksum: sha256:89f3ab2be5a0b75b33b882ea08ddefc84399054079968a4b5c3ad3432e3e34b0

  wikipedia-fr:
    title: French Wikipedia
    holds: [text]
    licence: CC BY-SA 4.0
    credit: The contributors of the French Wikipedia
    approximate: {megabytes: 6500, words: 1_300_000_000}
    download:
      url: https://dumps.wikimedia.org/other/mediawiki_content_current/frwiki/{date}/xml/bzip2/SHA256SUMS
      filename: frwiki-{date}
      parts: true
      by_hand: {files: [frwiki-*-pages-articles.xml.bz2]}

  ud-fr-sequoia-train:
    title: UD French Sequoia, train
    holds: [treebank]
    licence: LGPL-LR
    credit: &sequoia The contributors of UD_French-Sequoia, and the Universal Dependencies project
    mirror:
      path: ud/fr/fr_sequoia-ud-train.conllu.xz
      checksum: content:56424954edf9d20a4d1184e37bfe931fb7c64da82bf2a587b4f35b828d79d767
    download:
      url: https://raw.githubusercontent.com/UniversalDependencies/UD_French-Sequoia/f5b049600c89d2cf15ebbec860f75d703884d32b/fr_sequoia-ud-train.conllu
      checksum: sha256:56424954edf9d20a4d1184e37bfe931fb7c64da82bf2a587b4f35b828d79d767

  ud-fr-sequoia-dev:
    title: UD French Sequoia, dev
    holds: [treebank]
    licence: LGPL-LR
    credit: *sequoia
    mirror:
      path: ud/fr/fr_sequoia-ud-dev.conllu.xz
      checksum: content:a5138dc5e8886484c2f8919e97113f56b9e4329e5cf2a999c021d6ee45e8b45d
    download:
      url: https://raw.githubusercontent.com/UniversalDependencies/UD_French-Sequoia/f5b049600c89d2cf15ebbec860f75d703884d32b/fr_sequoia-ud-dev.conllu
      checksum: sha256:a5138dc5e8886484c2f8919e97113f56b9e4329e5cf2a999c021d6ee45e8b45d

  ud-fr-sequoia-test:
    title: UD French Sequoia, test
    holds: [treebank]
    licence: LGPL-LR
    credit: *sequoia
    mirror:
      path: ud/fr/fr_sequoia-ud-test.conllu.xz
      checksum: content:a650e7a223fe191009ded17cedae740659449be20354bd68205c376de4ddef2d
    download:
      url: https://raw.githubusercontent.com/UniversalDependencies/UD_French-Sequoia/f5b049600c89d2cf15ebbec860f75d703884d32b/fr_sequoia-ud-test.conllu
      checksum: sha256:a650e7a223fe191009ded17cedae740659449be20354bd68205c376de4ddef2d

  ud-fr-gsd-dev:
    title: UD French GSD, dev
    holds: [treebank]
    licence: CC BY-SA 4.0
    credit: &gsd The contributors of UD_French-GSD, and the Universal Dependencies project
    mirror:
      path: ud/fr/fr_gsd-ud-dev.conllu.xz
      checksum: content:3e7531b645e5bd6fe37bb619cdd8292e87f5937e64cd8627b4094324eb830e6b
    download:
      url: https://raw.githubusercontent.com/UniversalDependencies/UD_French-GSD/830e2782304af08b3cc1c9250475343e04274d81/fr_gsd-ud-dev.conllu
      checksum: sha256:3e7531b645e5bd6fe37bb619cdd8292e87f5937e64cd8627b4094324eb830e6b

  ud-fr-partut-train:
    title: UD French ParTUT, train
    holds: [treebank]
    licence: CC BY-NC-SA 4.0
    credit: &partut The contributors of UD_French-ParTUT, and the Universal Dependencies project
    mirror:
      path: ud/fr/fr_partut-ud-train.conllu.xz
      checksum: content:5f82ba2e93e784647d98294ff3ed46d0c2cabd9751388a4c4c01ae0ea672baec
    download:
      url: https://raw.githubusercontent.com/UniversalDependencies/UD_French-ParTUT/4d0c8351842f93be11b50fd08ea7b2b4b9101c01/fr_partut-ud-train.conllu
      checksum: sha256:5f82ba2e93e784647d98294ff3ed46d0c2cabd9751388a4c4c01ae0ea672baec

  ud-fr-gsd-train:
    title: UD French GSD, train
    holds: [treebank]
    licence: CC BY-SA 4.0
    credit: *gsd
    approximate: {megabytes: 28, words: 350_000}
    download:
      url: https://raw.githubusercontent.com/UniversalDependencies/UD_French-GSD/830e2782304af08b3cc1c9250475343e04274d81/fr_gsd-ud-train.conllu
      checksum: git-blob:280d3b6dd727c0c4083fa20af4ef194b1c8f9242

  ud-fr-gsd-test:
    title: UD French GSD, test
    holds: [treebank]
    licence: CC BY-SA 4.0
    credit: *gsd
    mirror:
      path: ud/fr/fr_gsd-ud-test.conllu.xz
      checksum: content:5d1743c7a9ce2908943d4a430ed9a77755e2a8d7e32d42ee0f1d6a0b528f0be8
    download:
      url: https://raw.githubusercontent.com/UniversalDependencies/UD_French-GSD/830e2782304af08b3cc1c9250475343e04274d81/fr_gsd-ud-test.conllu
      checksum: sha256:5d1743c7a9ce2908943d4a430ed9a77755e2a8d7e32d42ee0f1d6a0b528f0be8

  wordnet-fr:
    title: WOLF (the free French wordnet)
    holds: [wordnet]
    licence: CeCILL-C
    credit: The makers of this wordnet, in the Open Multilingual Wordnet (Bond & Foster 2013)
    mirror:
      path: wordnet/wn-data-fra.tab.xz
      checksum: content:6effab15723bbb482f2922d42eb1db37c8586984ce7735ebfe0a096000b69f86
    download:
      url: https://raw.githubusercontent.com/omwn/omw-data/f75be19ec590da12a7a5665e361690b5badb7a25/wns/fra/wn-data-fra.tab
      checksum: sha256:6effab15723bbb482f2922d42eb1db37c8586984ce7735ebfe0a096000b69f86

  wiktionary-fr:
    title: French wordnet from Wiktionary
    holds: [wordnet]
    licence: CC BY-SA
    credit: The contributors of Wiktionary, in the Open Multilingual Wordnet (Bond & Foster 2013)
    mirror:
      path: wordnet/wn-wikt-fra.tab.xz
      checksum: content:c49931c4a84c56ecf974ff68a6b245b373176b8517acc5bdb58db8eceb4debd0
    download:
      url: https://raw.githubusercontent.com/omwn/omw-data/f75be19ec590da12a7a5665e361690b5badb7a25/wns/wikt/wn-wikt-fra.tab
      checksum: sha256:c49931c4a84c56ecf974ff68a6b245b373176b8517acc5bdb58db8eceb4debd0
