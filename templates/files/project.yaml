# A folder is this project if it matches by link, else remote, else root commit, else path.
name: {{ name | yaml }}
remotes: {{ remotes | yaml }}
roots: {{ roots | yaml }}
paths: {{ paths | yaml }}
links: {{ links | yaml }}
