version: 1

languages:
  ru:
    name: Russian
    train: [ud-ru-taiga-train, ud-ru-taiga-dev, ud-ru-poetry-dev]
    test: [ud-ru-taiga-test]
    full_train:
      - ud-ru-taiga-train-a
      - ud-ru-taiga-train-b
      - ud-ru-taiga-train-c
      - ud-ru-taiga-train-d
      - ud-ru-taiga-train-e
      - ud-ru-taiga-dev
    gold: [ud-ru-gsd-dev, ud-ru-gsd-test]
    wordlist: northeuralex
    wordlist_code: rus
    wordnets: [wiktionary-ru]
    spelling:
      # Most texts write е for ё. Accents mark stress.
      letters: {ё: е, Ё: Е, ѐ: е, ѝ: и}
      strip_marks: true
    nouns:
      genderless_plurals: true

datasets:
  ruslit:
    title: Russian classics (RusLit)
    holds: [text]
    licence: public domain
    credit: Russian classics, collected by d0rj
    include: p[ru]*/*/*.txt
    approximate: {megabytes: 20, words: 5_900_000}
    mirror:
      path: text/ru/ruslit.txt.xz
      checksum: sha256:b0919f3a8c81f505e8f7d9e8b3bd70b2468db9cd253ba30258a2e16de0c22796
    download:
      url: https://github.com/d0rj/RusLit/archive/4509680428729da225a73a22008133660f92bb7e.tar.gz
      filename: RusLit.tar.gz
      checksum: content:c8ed7896c2673388b9496374fbc4018ffd7701cd3327ec213174c444ecc35ce5
      convert:
        layout: lines
        # These three are also parts of other files.
        without: [Gogol/Ночь перед Рождеством.txt, Gorky/Детство.txt, Gorky/Мои университеты.txt]
        checksum: sha256:d01282268f2aeb608bd0c6efc1ed519c52be461baa8b383d6fdf0883431f77a9

  wikipedia-ru:
    title: Russian Wikipedia
    holds: [text]
    licence: CC BY-SA 4.0
    credit: The contributors of the Russian Wikipedia
    approximate: {megabytes: 5700, words: 850_000_000}
    download:
      url: https://dumps.wikimedia.org/other/mediawiki_content_current/ruwiki/{date}/xml/bzip2/SHA256SUMS
      filename: ruwiki-{date}
      parts: true
      by_hand: {files: [ruwiki-*-pages-articles.xml.bz2]}

  ud-ru-taiga-train:
    title: UD Russian Taiga, train
    holds: [treebank]
    licence: CC BY-SA 4.0
    credit: &taiga The contributors of UD_Russian-Taiga, and the Universal Dependencies project
    mirror:
      path: ud/ru/ru_taiga-ud-train.conllu.xz
      checksum: content:414ac026e383bf95b49c7b5c31f74b2919684fa4a2052676ad51edca6510d210
    download:
      url: https://raw.githubusercontent.com/UniversalDependencies/UD_Russian-Taiga/445b06171246417ae52da5b989d6ee619c112177/ru_taiga-ud-train.conllu
      checksum: sha256:414ac026e383bf95b49c7b5c31f74b2919684fa4a2052676ad51edca6510d210

  ud-ru-taiga-dev:
    title: UD Russian Taiga, dev
    holds: [treebank]
    licence: CC BY-SA 4.0
    credit: *taiga
    mirror:
      path: ud/ru/ru_taiga-ud-dev.conllu.xz
      checksum: content:d1497731d5cb7162530eb7b278423a103412efa678096f7d456cb57088e12332
    download:
      url: https://raw.githubusercontent.com/UniversalDependencies/UD_Russian-Taiga/3c64a056edcd5c6e2c29b3724d973729c354e016/ru_taiga-ud-dev.conllu
      checksum: sha256:d1497731d5cb7162530eb7b278423a103412efa678096f7d456cb57088e12332

  ud-ru-poetry-dev:
    title: UD Russian Poetry, dev
    holds: [treebank]
    licence: CC BY-SA 4.0
    credit: &poetry The contributors of UD_Russian-Poetry, and the Universal Dependencies project
    mirror:
      path: ud/ru/ru_poetry-ud-dev.conllu.xz
      checksum: content:62bf2cb40c7f7541c64f556d5bf826f20b195e4c8e688eb45aa3cbd0297e1278
    download:
      url: https://raw.githubusercontent.com/UniversalDependencies/UD_Russian-Poetry/72fe3ef588e571dc0e61f93e782a519e2cb9f00d/ru_poetry-ud-dev.conllu
      checksum: sha256:62bf2cb40c7f7541c64f556d5bf826f20b195e4c8e688eb45aa3cbd0297e1278

  ud-ru-taiga-test:
    title: UD Russian Taiga, test
    holds: [treebank]
    licence: CC BY-SA 4.0
    credit: *taiga
    mirror:
      path: ud/ru/ru_taiga-ud-test.conllu.xz
      checksum: content:dec224e1e892153a8a4c83a905d7613c4a318e3e726d96551001eecea4aba3df
    download:
      url: https://raw.githubusercontent.com/UniversalDependencies/UD_Russian-Taiga/3c64a056edcd5c6e2c29b3724d973729c354e016/ru_taiga-ud-test.conllu
      checksum: sha256:dec224e1e892153a8a4c83a905d7613c4a318e3e726d96551001eecea4aba3df

  ud-ru-gsd-dev:
    title: UD Russian GSD, dev
    holds: [treebank]
    licence: CC BY-SA 4.0
    credit: &gsd The contributors of UD_Russian-GSD, and the Universal Dependencies project
    mirror:
      path: ud/ru/ru_gsd-ud-dev.conllu.xz
      checksum: content:e3e3d4e8d1d7544e531b2b81ae64257efacc97f93276ce6d2ce52fd1de052fa2
    download:
      url: https://raw.githubusercontent.com/UniversalDependencies/UD_Russian-GSD/5400f2fd7264b7699727bb61b09f53841899df26/ru_gsd-ud-dev.conllu
      checksum: sha256:e3e3d4e8d1d7544e531b2b81ae64257efacc97f93276ce6d2ce52fd1de052fa2

  ud-ru-gsd-test:
    title: UD Russian GSD, test
    holds: [treebank]
    licence: CC BY-SA 4.0
    credit: *gsd
    mirror:
      path: ud/ru/ru_gsd-ud-test.conllu.xz
      checksum: content:f26e022329162a1c6306f76644d06f770f1572501755421165387137fe63138d
    download:
      url: https://raw.githubusercontent.com/UniversalDependencies/UD_Russian-GSD/5400f2fd7264b7699727bb61b09f53841899df26/ru_gsd-ud-test.conllu
      checksum: sha256:f26e022329162a1c6306f76644d06f770f1572501755421165387137fe63138d

  ud-ru-taiga-train-a:
    title: UD Russian Taiga, train a
    holds: [treebank]
    licence: CC BY-SA 4.0
    credit: *taiga
    approximate: {megabytes: 33, words: 350_000}
    download:
      url: https://raw.githubusercontent.com/UniversalDependencies/UD_Russian-Taiga/3c64a056edcd5c6e2c29b3724d973729c354e016/ru_taiga-ud-train-a.conllu
      checksum: git-blob:65c63c0349b3ebf315f90033aaa4ec2c868cc7b6

  ud-ru-taiga-train-b:
    title: UD Russian Taiga, train b
    holds: [treebank]
    licence: CC BY-SA 4.0
    credit: *taiga
    approximate: {megabytes: 33, words: 350_000}
    download:
      url: https://raw.githubusercontent.com/UniversalDependencies/UD_Russian-Taiga/3c64a056edcd5c6e2c29b3724d973729c354e016/ru_taiga-ud-train-b.conllu
      checksum: git-blob:63b9592e319f8aa97d27a44e3c592732850bdc03

  ud-ru-taiga-train-c:
    title: UD Russian Taiga, train c
    holds: [treebank]
    licence: CC BY-SA 4.0
    credit: *taiga
    approximate: {megabytes: 33, words: 350_000}
    download:
      url: https://raw.githubusercontent.com/UniversalDependencies/UD_Russian-Taiga/3c64a056edcd5c6e2c29b3724d973729c354e016/ru_taiga-ud-train-c.conllu
      checksum: git-blob:78e23d2997af9e6001e8af157403e4a66af600a6

  ud-ru-taiga-train-d:
    title: UD Russian Taiga, train d
    holds: [treebank]
    licence: CC BY-SA 4.0
    credit: *taiga
    approximate: {megabytes: 33, words: 350_000}
    download:
      url: https://raw.githubusercontent.com/UniversalDependencies/UD_Russian-Taiga/3c64a056edcd5c6e2c29b3724d973729c354e016/ru_taiga-ud-train-d.conllu
      checksum: git-blob:32a6f62385ff21ecd950ec97f8f41ff87905e640

  ud-ru-taiga-train-e:
    title: UD Russian Taiga, train e
    holds: [treebank]
    licence: CC BY-SA 4.0
    credit: *taiga
    approximate: {megabytes: 33, words: 350_000}
    download:
      url: https://raw.githubusercontent.com/UniversalDependencies/UD_Russian-Taiga/3c64a056edcd5c6e2c29b3724d973729c354e016/ru_taiga-ud-train-e.conllu
      checksum: git-blob:25aaed2f66b7effc04294d968be6c16c006afae8

  wiktionary-ru:
    title: Russian wordnet from Wiktionary
    holds: [wordnet]
    licence: CC BY-SA
    credit: The contributors of Wiktionary, in the Open Multilingual Wordnet (Bond & Foster 2013)
    mirror:
      path: wordnet/wn-wikt-rus.tab.xz
      checksum: content:bdb2f68c2ba46ca89e131b6b3c5bd14fdbb2c2f00a9dc7cb1dd24e00f08c6751
    download:
      url: https://raw.githubusercontent.com/omwn/omw-data/f75be19ec590da12a7a5665e361690b5badb7a25/wns/wikt/wn-wikt-rus.tab
      checksum: sha256:bdb2f68c2ba46ca89e131b6b3c5bd14fdbb2c2f00a9dc7cb1dd24e00f08c6751
