version: 1

languages:
  de:
    name: German
    train: [ud-de-gsd-dev, ud-de-pud-test]
    test: [ud-de-gsd-test]
    full_train: [ud-de-gsd-train, ud-de-gsd-dev]
    wordlist: northeuralex
    wordlist_code: deu
    wordnets: [wiktionary-de]
    spelling:
      letters: {
        # The novels have daß and Fluß where the treebanks have dass and Fluss, and other quotation marks.
        ß: ss, ſ: s, »: '"', «: '"', „: '"', “: '"', ”: '"',
        # Before 1901: Thür, theilen, gethan, Thräne, Muth, roth, Werth.
        Thü: Tü, thü: tü, Thu: Tu, thun: tun, thum: tum, thut: tut, Thä: Tä, thä: tä, Thrä: Trä, thrä: trä,
        Theil: Teil, theil: teil, Thier: Tier, thier: tier, That: Tat, that: tat, gethan: getan, theu: teu,
        Thal: Tal, Thor: Tor, Athem: Atem, athm: atm, uth: ut, üth: üt, öth: öt, äth: ät, ieth: iet,
        Noth: Not, noth: not, Roth: Rot, roth: rot, Rath: Rat, rath: rat, erth: ert, irth: irt, eimath: eimat,
      }
    nouns:
      genderless_plurals: true

datasets:
  eltec-de:
    title: ELTeC German novels
    holds: [text, dated]
    licence: texts public domain, markup CC BY 4.0
    credit: European Literary Text Collection, COST Action Distant Reading (CA16204)
    # The manual's figures and the checksum rest on 98 of the 100 novels.
    include: level1/*.xml !DEU024.xml !DEU048.xml
    approximate: {megabytes: 30, words: 9_400_000}
    mirror:
      path: text/de/ELTeC-deu-level1.tar.xz
      checksum: &eltec-de content:5ebcad3b729e1b6758c06c2733c8c42cd4034a1dea8f2c0763808ee60e63de18
    download:
      url: https://github.com/COST-ELTeC/ELTeC-deu/archive/d1eed488bd579ee95151b1a291a0056a90c36fa4.tar.gz
      filename: ELTeC-deu.tar.gz
      checksum: *eltec-de

  wikipedia-de:
    title: German Wikipedia
    holds: [text]
    licence: CC BY-SA 4.0
    credit: The contributors of the German Wikipedia
    approximate: {megabytes: 7500, words: 1_500_000_000}
    download:
      url: https://dumps.wikimedia.org/other/mediawiki_content_current/dewiki/{date}/xml/bzip2/SHA256SUMS
      filename: dewiki-{date}
      parts: true
      by_hand: {files: [dewiki-*-pages-articles.xml.bz2]}

  ud-de-gsd-dev:
    title: UD German GSD, dev
    holds: [treebank]
    licence: CC BY-SA 4.0
    credit: &gsd The contributors of UD_German-GSD, and the Universal Dependencies project
    mirror:
      path: ud/de/de_gsd-ud-dev.conllu.xz
      checksum: content:00431f2624cbbf66796c097a9303bbc8f8e8ca88ef35c4c5664aa396b2d674c9
    download:
      url: https://raw.githubusercontent.com/UniversalDependencies/UD_German-GSD/297fcf350481058d0737a27f0f8fd03b2eadd67a/de_gsd-ud-dev.conllu
      checksum: sha256:00431f2624cbbf66796c097a9303bbc8f8e8ca88ef35c4c5664aa396b2d674c9

  ud-de-gsd-test:
    title: UD German GSD, test
    holds: [treebank]
    licence: CC BY-SA 4.0
    credit: *gsd
    mirror:
      path: ud/de/de_gsd-ud-test.conllu.xz
      checksum: content:bceb8e867ba3ee7f1449d44fb31538d63a514f07e6763e7d9a5ffe794407bed4
    download:
      url: https://raw.githubusercontent.com/UniversalDependencies/UD_German-GSD/297fcf350481058d0737a27f0f8fd03b2eadd67a/de_gsd-ud-test.conllu
      checksum: sha256:bceb8e867ba3ee7f1449d44fb31538d63a514f07e6763e7d9a5ffe794407bed4

  ud-de-gsd-train:
    title: UD German GSD, train
    holds: [treebank]
    licence: CC BY-SA 4.0
    credit: *gsd
    approximate: {megabytes: 20, words: 260_000}
    download:
      url: https://raw.githubusercontent.com/UniversalDependencies/UD_German-GSD/297fcf350481058d0737a27f0f8fd03b2eadd67a/de_gsd-ud-train.conllu
      checksum: git-blob:9d2f5124449fc1b4ca34be17857c16e84a36bac2

  ud-de-pud-test:
    title: UD German PUD
    holds: [treebank]
    licence: CC BY-SA 3.0
    credit: The contributors of UD_German-PUD, and the Universal Dependencies project
    mirror:
      path: ud/de/de_pud-ud-test.conllu.xz
      checksum: content:a530bdb50349bbd7c13706b6a759a9d73e8f514fff41fbf27149e914b0c3e723
    download:
      url: https://raw.githubusercontent.com/UniversalDependencies/UD_German-PUD/ff80846ae60a0a70fc4d6251ef73e6a483a620ee/de_pud-ud-test.conllu
      checksum: sha256:a530bdb50349bbd7c13706b6a759a9d73e8f514fff41fbf27149e914b0c3e723

  wiktionary-de:
    title: German wordnet from Wiktionary
    holds: [wordnet]
    licence: CC BY-SA
    credit: The contributors of Wiktionary, in the Open Multilingual Wordnet (Bond & Foster 2013)
    mirror:
      path: wordnet/wn-wikt-deu.tab.xz
      checksum: content:88df94afe560db68126f117232678502a08f27a4edcf8ff5bf0793bf013ad2df
    download:
      url: https://raw.githubusercontent.com/omwn/omw-data/f75be19ec590da12a7a5665e361690b5badb7a25/wns/wikt/wn-wikt-deu.tab
      checksum: sha256:88df94afe560db68126f117232678502a08f27a4edcf8ff5bf0793bf013ad2df
